use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use glam::DVec3;

use super::Outcome::{Dropped, Moot, Taken};
use super::*;
use crate::notice::{Level, Remark};

const MOVE: Action = Action::MoveTo { position: DVec3::X, rotation: DVec3::Y, speed: 0.1, acceleration: 0.5 };
const OPEN: Action = Action::Grip { closed: false };
const STOP: Action = Action::Stop;
const READ_ONLY: News = News::Notice(Notice::ReadOnly(Remark { level: Level::Error, code: None, text: String::new() }));

#[derive(Default)]
struct Wire {
    is_down: bool,
    written: Vec<Action>,
    news: Option<News>,
}

impl Arm for Rc<RefCell<Wire>> {
    fn perform(&mut self, action: Action) -> io::Result<()> {
        if self.borrow().is_down {
            return Err(io::ErrorKind::NotConnected.into());
        }
        self.borrow_mut().written.push(action);
        Ok(())
    }

    fn next_news(&mut self) -> Option<News> {
        self.borrow_mut().news.take()
    }

    fn reconnect(&mut self) {
        self.borrow_mut().is_down = true;
    }
}

struct Bench {
    delivery: Delivery,
    wire: Rc<RefCell<Wire>>,
    now: Instant,
}

impl Bench {
    fn sending(action: Action) -> Self {
        let wire = Rc::<RefCell<Wire>>::default();
        let mut bench = Self { delivery: Delivery::new(Box::new(wire.clone())), wire, now: Instant::now() };
        bench.send(action);
        bench
    }

    fn send(&mut self, action: Action) {
        self.delivery.send(action, self.now);
    }

    fn hear(&mut self, news: News) {
        self.wire.borrow_mut().is_down |= news == News::Disconnected;
        self.wire.borrow_mut().news = Some(news);
        self.delivery.poll(self.now);
    }

    fn reports(&mut self, count: usize, program_running: bool) {
        let report = Report { position: DVec3::ZERO, rotation: DVec3::Y, ready: true, program_running, closed: false };
        for _ in 0..count {
            self.now += Duration::from_millis(100);
            self.hear(News::Report(report, self.now));
        }
    }

    fn connect(&mut self) {
        assert!(std::mem::take(&mut self.wire.borrow_mut().is_down), "the old connection was kept");
        self.hear(News::Connected);
    }

    #[track_caller]
    fn expect(&mut self, written: &[Action], outcomes: &[Outcome]) {
        assert_eq!((&self.wire.borrow().written[..], &self.delivery.take_outcomes()[..]), (written, outcomes));
    }
}

fn started(action: Action) -> News {
    News::Notice(Notice::Started(action.program().into()))
}

#[test]
fn a_move_that_may_have_begun_is_followed_by_a_stop_and_never_repeated() {
    let mut bench = Bench::sending(MOVE);
    bench.hear(News::Disconnected);
    bench.connect();
    bench.send(MOVE);
    bench.expect(&[MOVE, STOP], &[Dropped(MOVE, Cause::Unreachable), Dropped(MOVE, Cause::Waiting)]);
}

#[test]
fn a_moves_start_does_not_confirm_the_stop_behind_it() {
    let mut bench = Bench::sending(MOVE);
    bench.send(STOP);
    bench.hear(started(MOVE));
    bench.hear(News::Disconnected);
    bench.connect();
    bench.hear(started(STOP));
    bench.expect(&[MOVE, STOP, STOP], &[Dropped(STOP, Cause::Unreachable), Taken(STOP)]);
}

#[test]
fn a_stop_with_no_link_waits_for_one() {
    let mut bench = Bench::sending(OPEN);
    bench.reports(2, false);
    bench.hear(News::Disconnected);
    bench.send(STOP);
    bench.now += Duration::from_secs(60);
    bench.connect();
    bench.expect(&[OPEN, STOP], &[Moot(OPEN), Dropped(STOP, Cause::Unreachable)]);
}

#[test]
fn a_refused_stop_is_repeated_until_nothing_runs() {
    let mut bench = Bench::sending(STOP);
    for program_running in [true, true, false] {
        bench.reports(1, program_running);
        bench.hear(READ_ONLY);
        bench.connect();
    }
    bench.expect(&[STOP; 3], &[Dropped(STOP, Cause::ReadOnly)]);
}

#[test]
fn a_late_refusal_overrules_the_state() {
    let mut bench = Bench::sending(STOP);
    bench.reports(3, false);
    bench.hear(READ_ONLY);
    bench.connect();
    bench.expect(&[STOP; 2], &[Moot(STOP), Dropped(STOP, Cause::ReadOnly)]);
}

#[test]
fn hammering_on_stop_does_not_hide_that_it_is_ignored() {
    let mut bench = Bench::sending(STOP);
    for _ in 0..2 {
        bench.reports(4, true);
        bench.send(STOP);
    }
    bench.reports(3, true);
    bench.connect();
    bench.expect(&[STOP; 4], &[Dropped(STOP, Cause::Ignored)]);
}
