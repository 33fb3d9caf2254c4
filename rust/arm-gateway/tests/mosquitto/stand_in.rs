//! A stand-in for a UR3e's controller, on loopback. It shares no code with the gateway.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use glam::DVec3;

const ROTATION: [f64; 3] = [2.2, -2.2, 0.0];
const REPORT_SECONDS: f64 = 0.1;
const TEXT: u8 = 0;
const VERSION: u8 = 3;
const ERROR_CODE: u8 = 6;
const KEY: u8 = 7;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Interface {
    /// As port 30001: state and messages.
    #[default]
    Primary,
    /// As port 30002: state and the version only.
    Secondary,
}

#[derive(Default)]
pub struct State {
    pub position: DVec3,
    pub closed: bool,
    pub protective_stop: bool,
    pub safeguard_stop: bool,
    /// Where it is going, and how fast.
    pub motion: Option<(DVec3, f64)>,
    /// The one statement of each program that it has run.
    pub statements: Vec<String>,
    /// How many programs came on a read-only connection.
    pub dropped: usize,
    pub connections: usize,
    interface: Interface,
    is_local: bool,
    client: Option<TcpStream>,
}

#[derive(Clone)]
pub struct StandIn {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl StandIn {
    pub fn start(position: DVec3) -> Self {
        Self::serve(State { position, ..State::default() })
    }

    pub fn in_local_mode(position: DVec3, interface: Interface) -> Self {
        Self::serve(State { position, interface, is_local: true, ..State::default() })
    }

    fn serve(state: State) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let arm = Self { port: listener.local_addr().unwrap().port(), state: Arc::new(Mutex::new(state)) };
        let (reporter, server) = (arm.clone(), arm.clone());
        thread::spawn(move || {
            loop {
                thread::sleep(Duration::from_secs_f64(REPORT_SECONDS));
                let mut state = reporter.state();
                let report = state.move_and_report();
                state.send(&report);
            }
        });
        thread::spawn(move || listener.incoming().for_each(|stream| server.run_programs(stream.unwrap())));
        arm
    }

    /// Panics once the stand-in has been sent anything that it does not know.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("the stand-in refused a program")
    }

    fn run_programs(&self, stream: TcpStream) {
        let is_read_only = self.state().accept(stream.try_clone().unwrap());
        let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
        while let (Some(first), Some(body), Some(last)) = (lines.next(), lines.next(), lines.next()) {
            let mut state = self.state();
            let name = first.strip_prefix("def ").unwrap().strip_suffix("():").unwrap();
            assert!(body.starts_with(' ') && last == "end");
            if is_read_only {
                state.dropped += 1;
                state.raise(210, 0, 3, "");
            } else {
                state.notify(KEY, &[&[0; 8], &[19], b"PROGRAM_XXX_STARTED", name.as_bytes()]);
                state.run(body.trim());
            }
        }
    }
}

impl State {
    /// A connection that is open stays read-only, and is told nothing.
    pub fn switch_to_remote(&mut self) {
        self.is_local = false;
    }

    /// The controller hangs up.
    pub fn switch_to_local(&mut self) {
        self.is_local = true;
        self.client.take().unwrap().shutdown(Shutdown::Both).unwrap();
    }

    pub fn say(&mut self, text: &str) {
        self.notify(TEXT, &[text.as_bytes()]);
    }

    pub fn raise(&mut self, code: i32, argument: i32, level: i32, text: &str) {
        self.notify(ERROR_CODE, &[[code, argument, level, 0, 0].map(i32::to_be_bytes).as_flattened(), text.as_bytes()]);
    }

    /// Returns whether the connection is read-only, which it then is for good.
    fn accept(&mut self, client: TcpStream) -> bool {
        (self.client, self.connections) = (Some(client), self.connections + 1);
        self.send(&robot_message(VERSION, &[b"\x09URControl", &[5, 12], &[0; 8]]));
        self.is_local
    }

    fn notify(&mut self, kind: u8, parts: &[&[u8]]) {
        if self.interface == Interface::Primary {
            self.send(&robot_message(kind, parts));
        }
    }

    fn send(&mut self, message: &[u8]) {
        self.client.take_if(|client| client.write_all(message).is_err());
    }

    fn run(&mut self, statement: &str) {
        self.statements.push(statement.into());
        self.motion = None;
        let (function, arguments) = statement.strip_suffix(')').unwrap().split_once('(').unwrap();
        match (function, &arguments.split(", ").collect::<Vec<_>>()[..]) {
            ("movel", [x, y, z, rx, ry, rz, a, v]) => {
                let pose = [x.strip_prefix("p[").unwrap(), y, z, rx, ry, rz.strip_suffix(']').unwrap()];
                let pose = pose.map(|number| number.parse::<f64>().unwrap());
                let [a, v] =
                    [a.strip_prefix("a="), v.strip_prefix("v=")].map(|number| number.unwrap().parse().unwrap());
                assert!(pose[3..] == ROTATION && a <= 1.2 && v <= 0.25);
                self.motion = Some((DVec3::from_slice(&pose), v));
            }
            ("set_tool_digital_out", ["0", level @ ("True" | "False")]) => self.closed = *level == "True",
            ("stopl", [deceleration]) => assert!(deceleration.parse::<f64>().unwrap() > 0.0),
            _ => panic!("{statement}"),
        }
    }

    fn move_and_report(&mut self) -> Vec<u8> {
        if let Some((target, speed)) = self.motion {
            self.position = self.position.move_towards(target, speed * REPORT_SECONDS);
            self.motion.take_if(|_| self.position == target);
        }
        let flags = [1, 1, 1, 0, self.protective_stop.into(), self.motion.is_some().into(), 0, 7, 0];
        let mode = [&[0; 8][..], &flags, &[0; 25]].concat();
        let safety_mode = if self.safeguard_stop { 5 } else { 1 };
        let outputs = (u32::from(self.closed) << 16).to_be_bytes();
        let board = [&[0; 4][..], &outputs, &[0; 52], &[safety_mode], &[0; 8]].concat();
        let pose = [self.position.to_array(), ROTATION, [0.0; 3], [0.0; 3]];
        let pose: Vec<u8> = pose.as_flattened().iter().flat_map(|number| number.to_be_bytes()).collect();
        framed(16, &[framed(0, &mode), framed(1, &[0; 246]), framed(4, &pose), framed(3, &board)].concat())
    }
}

fn framed(kind: u8, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 5).to_be_bytes()[..], &[kind], body].concat()
}

fn robot_message(kind: u8, parts: &[&[u8]]) -> Vec<u8> {
    framed(20, &[&[0; 9][..], &[kind], &parts.concat()].concat())
}
