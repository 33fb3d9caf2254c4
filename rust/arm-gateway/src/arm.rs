//! The two things that a gateway can drive: a controller, or nothing.

use std::io::{self, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use glam::DVec3;
use socket2::SockRef;

use crate::notice::Notice;
use crate::report::{Packet, Report};
use crate::script::Action;

const PATIENCE: Duration = Duration::from_secs(2);
/// The least time from one attempt to connect to the next.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Connected,
    Disconnected,
    /// With its time of arrival.
    Report(Report, Instant),
    Notice(Notice),
}

pub trait Arm {
    /// Success means only that the script was written. The news shows whether the arm took it.
    fn perform(&mut self, action: Action) -> io::Result<()>;
    /// The oldest news that has not been taken.
    fn next_news(&mut self) -> Option<News>;
    /// Gives up this connection, with whatever it has not yet delivered, for a new one.
    fn reconnect(&mut self);
}

/// A Universal Robots controller, reconnected whenever it is lost.
pub struct Controller {
    stream: Option<TcpStream>,
    incoming: mpsc::Receiver<Incoming>,
}

/// A new stream comes by the same queue as the news, so that one connection's news is never taken for the next one's.
enum Incoming {
    Stream(TcpStream),
    News(News),
}

impl Controller {
    /// Each time, it connects to the first of `addresses` that answers.
    pub fn connect(addresses: Vec<SocketAddr>) -> Self {
        let (sender, incoming) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let mut was_reachable = true;
            loop {
                let started = Instant::now();
                let stream = open(&addresses);
                let is_reachable = stream.is_ok();
                match stream.and_then(|stream| listen(stream, &sender)) {
                    Ok(()) => return,
                    Err(error) if is_reachable => eprintln!("The link to the arm has ended: {error}"),
                    Err(error) if was_reachable => eprintln!(
                        "No link to the arm at {error}\nFrom PolyScope 5.10, its Primary Client Interface must be \
                         enabled in Settings > Security > Services."
                    ),
                    Err(_) => {}
                }
                was_reachable = is_reachable;
                if sender.send(Incoming::News(News::Disconnected)).is_err() {
                    return;
                }
                thread::sleep(RETRY_INTERVAL.saturating_sub(started.elapsed()));
            }
        });
        Self { stream: None, incoming }
    }
}

fn open(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let mut failures = Vec::new();
    for address in addresses {
        match TcpStream::connect_timeout(address, PATIENCE) {
            Ok(stream) => {
                println!("Linked to the arm at {address}");
                return Ok(stream);
            }
            Err(error) => failures.push(format!("{address}: {error}")),
        }
    }
    Err(io::Error::other(failures.join(", or at ")))
}

/// Ends without an error only once nobody takes the news.
fn listen(mut stream: TcpStream, sender: &mpsc::SyncSender<Incoming>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    // Otherwise the system goes on sending after a close, and a move arrives when a cable is plugged back in.
    SockRef::from(&stream).set_linger(Some(Duration::ZERO))?;
    let mut next = Incoming::Stream(stream.try_clone()?);
    while sender.send(next).is_ok() {
        next = Incoming::News(match Packet::read(&mut stream)? {
            Packet::Report(report) => News::Report(report, Instant::now()),
            Packet::Notice(notice) => News::Notice(notice),
        });
    }
    Ok(())
}

impl Arm for Controller {
    fn perform(&mut self, action: Action) -> io::Result<()> {
        let mut stream = self.stream.as_ref().ok_or(io::ErrorKind::NotConnected)?;
        // Half a program must never be completed by the next one.
        stream.write_all(action.script().as_bytes()).inspect_err(|_| self.reconnect())
    }

    fn next_news(&mut self) -> Option<News> {
        loop {
            match self.incoming.try_recv().ok()? {
                Incoming::Stream(stream) => {
                    self.stream = Some(stream);
                    return Some(News::Connected);
                }
                Incoming::News(news @ News::Notice(Notice::Other(_))) => return Some(news),
                Incoming::News(_) if self.stream.is_none() => {}
                Incoming::News(news) => {
                    self.stream.take_if(|_| news == News::Disconnected);
                    return Some(news);
                }
            }
        }
    }

    fn reconnect(&mut self) {
        if let Some(stream) = self.stream.take() {
            // It fails only if the connection has ended already.
            stream.shutdown(Shutdown::Both).ok();
        }
    }
}

/// An imaginary arm that arrives at once. It opens no socket.
pub struct DryRun {
    report: Report,
    reported: Instant,
    started: Option<Action>,
}

impl DryRun {
    pub fn new(position: DVec3) -> Self {
        let rotation = DVec3::Y * std::f64::consts::PI;
        let report = Report { position, rotation, ready: true, program_running: false, closed: false };
        Self { report, reported: Instant::now(), started: None }
    }
}

impl Arm for DryRun {
    fn perform(&mut self, action: Action) -> io::Result<()> {
        match action {
            Action::MoveTo { position, .. } => self.report.position = position,
            Action::Grip { closed } => self.report.closed = closed,
            Action::Stop => {}
        }
        self.started = Some(action);
        Ok(())
    }

    fn next_news(&mut self) -> Option<News> {
        if let Some(action) = self.started.take() {
            return Some(News::Notice(Notice::Started(action.program().into())));
        }
        (self.reported.elapsed() >= REPORT_INTERVAL).then(|| {
            self.reported = Instant::now();
            News::Report(self.report, self.reported)
        })
    }

    fn reconnect(&mut self) {}
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::net::{Ipv4Addr, TcpListener};

    use freerun_harness::wait;
    use socket2::{Domain, Socket, Type};

    use super::*;

    #[test]
    fn a_port_that_is_switched_off_is_passed_over() {
        // Bound, so that it is ours, but not listening.
        let off = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        off.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into()).unwrap();
        let on = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut arm =
            Controller::connect(vec![off.local_addr().unwrap().as_socket().unwrap(), on.local_addr().unwrap()]);
        wait::until("it is connected", || arm.next_news() == Some(News::Connected));
        arm.perform(Action::Stop).unwrap();
        let mut start = [0; 4];
        on.accept().unwrap().0.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"def ");
    }
}
