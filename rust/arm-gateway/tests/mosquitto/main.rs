//! The gateway's program, between a real broker and a stand-in for the arm. Run with `cargo xtask test mosquitto`.

mod console;
mod local_mode;
mod stand_in;

use std::collections::VecDeque;
use std::process::Command;

use freerun_harness::mosquitto::Mosquitto;
use freerun_harness::process::{Echo, Process};
use freerun_harness::wait;
use freerun_net::mqtt::{Client, Event, Message, Options, QoS};
use glam::{DVec3, dvec3};
use serde_json::Value;
use stand_in::StandIn;
use tempfile::tempdir;

const START: DVec3 = dvec3(0.31, 0.02, 0.13);

fn gateway(broker: &Mosquitto, arm: Option<&StandIn>, arguments: &[&str]) -> Process {
    let mut command = Command::new(env!("CARGO_BIN_EXE_freerun-arm-gateway"));
    command.args(["--broker", "127.0.0.1", "--broker-port", &broker.port.to_string()]).args(arguments);
    if let Some(arm) = arm {
        command.args(["--arm", "127.0.0.1", "--arm-port", &arm.port.to_string()]);
    }
    let mut gateway = Process::start(command, Echo::Off).unwrap();
    wait::until("the gateway listens", || gateway.log().contains("Listening"));
    gateway
}

struct Console {
    client: Client,
    news: VecDeque<Event>,
}

impl Console {
    fn connect(broker: &Mosquitto) -> Self {
        let options = Options { host: "127.0.0.1".into(), port: Some(broker.port), ..Options::default() };
        let client = Client::start(&options).unwrap();
        client.subscribe("freerun/arm/+").unwrap();
        wait::until("it is subscribed", || {
            client.take_events().iter().any(|event| matches!(event, Event::Subscribed(_)))
        });
        Self { client, news: VecDeque::new() }
    }

    fn jog(&self, text: &str) {
        self.client.publish(Message::new("freerun/arm/jog", text), QoS::AtMostOnce).unwrap();
    }

    /// The next message on `topic`, passing over any others.
    fn next(&mut self, topic: &str) -> Value {
        wait::for_some(topic, || {
            self.news.extend(self.client.take_events());
            std::iter::from_fn(|| self.news.pop_front()).find_map(|event| match event {
                Event::Message(news) if news.topic.ends_with(topic) => serde_json::from_slice(&news.payload).ok(),
                _ => None,
            })
        })
    }

    /// The pose, once it has been reported unchanged for longer than the gateway's rate limit.
    fn settled_pose(&mut self) -> Value {
        self.news.clear();
        self.client.take_events();
        let (mut pose, mut repeats) = (Value::Null, 0);
        while repeats < 4 {
            let latest = self.next("pose");
            repeats = if latest == pose { repeats + 1 } else { 0 };
            pose = latest;
        }
        pose
    }

    fn refusal_of(&mut self, text: &str) -> String {
        self.jog(text);
        self.next("refused")["reason"].to_string()
    }
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn refused_commands_are_published_and_never_reach_the_arm() {
    let folder = tempdir().unwrap();
    let (broker, arm) = (Mosquitto::open(folder.path()), StandIn::start(START));
    let mut console = Console::connect(&broker);
    let old = Message { retained: true, ..Message::new("freerun/arm/jog", r#"{"verb": "up"}"#) };
    console.client.publish(old, QoS::AtLeastOnce).unwrap();
    console.next("jog");
    let _gateway = gateway(&broker, Some(&arm), &[]);
    assert!(console.next("refused")["reason"].to_string().contains("retained"));

    console.settled_pose();
    assert!(console.refusal_of("up\npowerdown()").contains("unknown"));
    assert!(console.refusal_of(r#"{"verb": "up", "step": 0.5}"#).contains("step"));
    assert!(console.refusal_of("down").contains("workspace"));
    // Someone moves the arm by hand.
    arm.state().position = dvec3(0.34, 0.19, 0.39);
    console.settled_pose();
    assert!(console.refusal_of("forward").contains("reach"));
    arm.state().protective_stop = true;
    console.settled_pose();
    assert!(console.refusal_of("down").contains("safety"));
    arm.state().safeguard_stop = true;
    arm.state().protective_stop = false;
    console.settled_pose();
    assert!(console.refusal_of("down").contains("safety"));
    assert_eq!(arm.state().statements, [""; 0]);

    arm.state().safeguard_stop = false;
    console.settled_pose();
    console.jog("down");
    console.refusal_of("down");
    console.settled_pose();
    let expected = "movel(p[0.340000, 0.190000, 0.340000, 2.200000, -2.200000, 0.000000], a=0.500, v=0.100)";
    assert_eq!(arm.state().statements, [expected]);
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn losing_the_broker_stops_the_arm_and_its_return_restores_control() {
    let folder = tempdir().unwrap();
    let (mut broker, arm) = (Mosquitto::open(folder.path()), StandIn::start(START));
    let mut gateway = gateway(&broker, Some(&arm), &["--speed", "0.01"]);
    let mut console = Console::connect(&broker);
    console.settled_pose();
    console.jog("up");
    wait::until("the arm moves", || arm.state().position != START);
    broker.kill();
    wait::until("the arm stops", || arm.state().statements.last().unwrap().starts_with("stopl"));
    assert!(arm.state().position.distance(START) < 0.049);

    broker.restart();
    wait::until("the gateway is back", || gateway.log().matches("Listening").count() == 2);
    let mut console = Console::connect(&broker);
    console.settled_pose();
    console.jog("close");
    wait::until("the gripper closes", || console.next("pose")["closed"] == true);
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn with_no_address_it_is_a_dry_run() {
    let folder = tempdir().unwrap();
    let broker = Mosquitto::open(folder.path());
    let (mut gateway, mut console) = (gateway(&broker, None, &[]), Console::connect(&broker));
    assert_eq!(console.settled_pose()["dry_run"], true);
    console.jog("left");
    wait::until("the imaginary arm moves", || console.next("pose")["position"][1] == 0.05);
    wait::until("the script is printed", || gateway.log().contains("Would send:\ndef "));
}
