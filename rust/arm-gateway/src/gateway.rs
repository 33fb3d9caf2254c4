//! The loop between the broker and the arm.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use freerun_net::mqtt::{Client, Event, Message, Options, QoS};
use serde_json::{Value, json};

use crate::arm::News;
use crate::delivery::{Delivery, Outcome};
use crate::guard::Guard;
use crate::notice::Notice;
use crate::script::Action;

const TICK: Duration = Duration::from_millis(10);

pub struct Gateway {
    pub delivery: Delivery,
    pub guard: Guard,
    pub dry_run: bool,
    /// What the topics start with.
    pub prefix: String,
}

impl Gateway {
    pub fn run(mut self, broker: &Options) -> Result<()> {
        let client = Client::start(broker)?;
        let jog = format!("{}/jog", self.prefix);
        client.subscribe(&jog)?;
        let (mut is_connected, mut had_pose) = (false, false);
        loop {
            self.hear_arm(&client);
            let has_pose = self.guard.report(Instant::now()).is_some();
            if std::mem::replace(&mut had_pose, has_pose) && !has_pose {
                println!("The arm has stopped reporting.");
            }
            for event in client.take_events() {
                match event {
                    Event::Connected => is_connected = true,
                    Event::Subscribed(topic) => println!("Listening on {topic}"),
                    Event::SubscriptionRefused(topic) => bail!("the broker refused a subscription to {topic}"),
                    Event::Message(message) => self.obey(&client, &message),
                    Event::Dropped(count) => eprintln!("Dropped {count} messages, which came too fast."),
                    Event::Disconnected(reason) => {
                        if std::mem::take(&mut is_connected) {
                            self.delivery.send(Action::Stop, Instant::now());
                        }
                        eprintln!("No link to the broker: {reason}");
                    }
                }
            }
            thread::sleep(TICK);
        }
    }

    fn obey(&mut self, client: &Client, message: &Message) {
        match self.guard.check(message, Instant::now()) {
            Ok(action) => self.delivery.send(action, Instant::now()),
            Err(refusal) => self.refuse(client, &refusal.to_string()),
        }
        self.hear_arm(client);
    }

    fn hear_arm(&mut self, client: &Client) {
        for news in self.delivery.poll(Instant::now()) {
            match news {
                News::Report(report, at) => {
                    self.guard.observe(report, at);
                    let pose = json!({
                        "position": report.position, "rotation": report.rotation, "closed": report.closed,
                        "ready": report.ready, "dry_run": self.dry_run,
                    });
                    self.tell(client, "pose", &pose);
                }
                News::Notice(Notice::ReadOnly(remark) | Notice::Other(remark)) => {
                    let remark = json!(remark);
                    println!("The arm says: {remark}");
                    self.tell(client, "message", &remark);
                }
                News::Notice(Notice::Started(_)) | News::Connected | News::Disconnected => {}
            }
        }
        for outcome in self.delivery.take_outcomes() {
            match outcome {
                Outcome::Taken(action) if self.dry_run => print!("Would send:\n{}", action.script()),
                Outcome::Taken(action) => print!("Sent:\n{}", action.script()),
                Outcome::Moot(action) => print!("Not confirmed, but the arm is as asked:\n{}", action.script()),
                Outcome::Dropped(Action::Stop, cause) => {
                    self.refuse(client, &format!("the stop will be sent again: {cause}"));
                }
                Outcome::Dropped(_, cause) => self.refuse(client, &cause.to_string()),
            }
        }
    }

    fn refuse(&self, client: &Client, reason: &str) {
        println!("Refused: {reason}");
        self.tell(client, "refused", &json!({"reason": reason}));
    }

    fn tell(&self, client: &Client, topic: &str, news: &Value) {
        // With no broker there is nobody to tell.
        let _ = client.publish(Message::new(format!("{}/{topic}", self.prefix), news.to_string()), QoS::AtMostOnce);
    }
}
