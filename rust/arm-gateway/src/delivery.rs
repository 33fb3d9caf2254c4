//! Follows each command until the arm has taken it. A controller accepts the bytes of a program that it will not run.
//!
//! A command is dropped if the arm answers with error C210, does nothing for 1 s or loses the link. The gateway then
//! publishes a refusal and reconnects. A stop follows a dropped move, in case it had begun, unless the arm said that it
//! dropped it.
//!
//! Only a stop is ever sent twice: first on each new connection, until the arm takes it or runs no program. Other
//! commands are refused meanwhile.

use std::time::{Duration, Instant};

use crate::arm::{Arm, News};
use crate::notice::Notice;
use crate::report::Report;
use crate::script::Action;

/// As long as Universal Robots' own client waits for a program to start.
const START_TIMEOUT: Duration = Duration::from_secs(1);
/// An earlier report may show the state from before the command.
const REACTION: Duration = Duration::from_millis(150);
/// In metres. The shortest step is twice this.
const ARRIVED: f64 = 0.0005;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Taken(Action),
    /// The arm has not said that it ran the command, but is as the command would leave it.
    Moot(Action),
    Dropped(Action, Cause),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("the arm is or was in Local mode")]
    ReadOnly,
    #[error("the arm did not react; is it in Remote mode?")]
    Ignored,
    #[error("the arm can't be reached")]
    Unreachable,
    #[error("the arm has not taken the last command yet")]
    Waiting,
}

#[derive(Clone, Copy)]
struct Sent {
    action: Action,
    at: Instant,
    /// It is a stop that was dropped before, which has been reported.
    is_repeat: bool,
    is_moot: bool,
}

pub struct Delivery {
    arm: Box<dyn Arm>,
    sent: Option<Sent>,
    /// The next connection starts with a stop.
    owes_stop: bool,
    program_running: bool,
    outcomes: Vec<Outcome>,
}

impl Delivery {
    pub fn new(arm: Box<dyn Arm>) -> Self {
        Self { arm, sent: None, owes_stop: false, program_running: false, outcomes: Vec::new() }
    }

    pub fn send(&mut self, action: Action, now: Instant) {
        let waiting = self.awaited();
        if action != Action::Stop && (waiting.is_some() || self.owes_stop) {
            return self.outcomes.push(Outcome::Dropped(action, Cause::Waiting));
        }
        // A stream of stops must not put off the first one's deadline.
        let at = waiting.filter(|sent| sent.action == action).map_or(now, |sent| sent.at);
        self.write(Sent { action, at, is_repeat: false, is_moot: false });
    }

    /// Takes the arm's news, acts on it, and passes it on.
    pub fn poll(&mut self, now: Instant) -> Vec<News> {
        let mut all = Vec::new();
        while let Some(news) = self.arm.next_news() {
            self.hear(&news, now);
            all.push(news);
        }
        if self.awaited().is_some_and(|sent| now - sent.at > START_TIMEOUT) {
            self.arm.reconnect();
            self.fail(Cause::Ignored);
        }
        all
    }

    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        std::mem::take(&mut self.outcomes)
    }

    fn awaited(&self) -> Option<Sent> {
        self.sent.filter(|sent| !sent.is_moot)
    }

    fn write(&mut self, sent: Sent) {
        self.sent = Some(sent);
        if self.arm.perform(sent.action).is_err() {
            self.fail(Cause::Unreachable);
        }
    }

    fn hear(&mut self, news: &News, now: Instant) {
        match news {
            News::Connected if std::mem::take(&mut self.owes_stop) => {
                self.write(Sent { action: Action::Stop, at: now, is_repeat: true, is_moot: false });
            }
            News::Disconnected => {
                self.sent = self.awaited();
                self.fail(Cause::Unreachable);
            }
            News::Report(report, at) => self.compare(report, *at),
            News::Notice(Notice::Started(name)) => {
                let started = self.sent.take_if(|sent| sent.action.program() == name);
                self.outcomes.extend(started.map(|sent| Outcome::Taken(sent.action)));
            }
            News::Notice(Notice::ReadOnly(_)) => {
                self.arm.reconnect();
                self.fail(Cause::ReadOnly);
            }
            News::Connected | News::Notice(Notice::Other(_)) => {}
        }
    }

    /// The secondary interface says nothing of programs, so there the state is the only evidence.
    fn compare(&mut self, report: &Report, at: Instant) {
        self.program_running = report.program_running;
        let Some(sent) = self.awaited().filter(|sent| at >= sent.at + REACTION) else { return };
        let is_as_asked = match sent.action {
            Action::MoveTo { position, .. } => report.program_running || report.position.distance(position) < ARRIVED,
            Action::Grip { closed } => report.closed == closed,
            Action::Stop => !report.program_running,
        };
        if is_as_asked && matches!(sent.action, Action::MoveTo { .. }) {
            self.sent = None;
            self.outcomes.push(Outcome::Taken(sent.action));
        } else if is_as_asked {
            // It may have been so already, and a refusal may yet come.
            self.sent = Some(Sent { is_moot: true, ..sent });
            self.outcomes.push(Outcome::Moot(sent.action));
        }
    }

    fn fail(&mut self, cause: Cause) {
        let Some(Sent { action, is_repeat, .. }) = self.sent.take() else { return };
        self.owes_stop |= match action {
            // With nothing left to stop, it would only hit a program that someone starts later.
            Action::Stop => !(is_repeat && cause == Cause::ReadOnly) || self.program_running,
            // Unless the arm has said that it dropped the move, it may have begun it.
            Action::MoveTo { .. } => cause != Cause::ReadOnly,
            Action::Grip { .. } => false,
        };
        if !is_repeat {
            self.outcomes.push(Outcome::Dropped(action, cause));
        }
    }
}

#[cfg(test)]
mod tests;
