//! Where a moving platform goes, and when.

use glam::DVec3;

use crate::{Entity, Level, parse_vector};

const MAX_STOPS: usize = 1024;
/// A platform that has turned back rests for at least this many seconds before it tries again.
const MIN_RETRY_WAIT: f64 = 0.25;
/// A squeeze that turned a platform is over once it has backed off this many metres, and this many seconds have passed.
const RELEASE_DISTANCE: f64 = 0.05;
const RELEASE_SECONDS: f64 = 0.1;

/// A platform's round trip. It eases into and out of each stop, so that riders are not thrown.
#[derive(Clone, Debug, PartialEq)]
pub struct Trip {
    /// Offsets from where it starts.
    pub stops: Vec<DVec3>,
    /// From the last stop it goes straight home, rather than back through the others.
    pub looped: bool,
    /// Average, in metres a second.
    pub speed: f64,
    /// Seconds at each stop, and at home.
    pub wait: f64,
}

impl Trip {
    /// The trip of a `func_platform`: along the chain of its targets, or else by its `travel`.
    pub fn of(platform: &Entity, level: &Level) -> Self {
        let mut visited: Vec<&Entity> = Vec::new();
        let mut looped = false;
        let mut from = platform;
        while visited.len() < MAX_STOPS
            && let Some(next) = from.keys.get("target").and_then(|name| level.named(name).next())
        {
            looped = visited.iter().any(|&seen| std::ptr::eq(seen, next));
            if looped {
                break;
            }
            visited.push(next);
            from = next;
        }
        let mut stops: Vec<_> = visited.iter().map(|stop| stop.position - platform.position).collect();
        if stops.is_empty() {
            stops.extend(platform.value("travel", parse_vector).map(|travel| level.space.point(travel)));
        }
        Self {
            stops,
            looped,
            speed: level.space.length(platform.number("speed").unwrap_or_default()),
            wait: platform.number("wait").unwrap_or_default(),
        }
    }

    /// There are none if the trip can't be made.
    fn legs(&self) -> impl Iterator<Item = Leg> {
        let retraced = if self.looped { 0 } else { self.stops.len().saturating_sub(1) };
        let ends = self.stops.iter().chain(self.stops[..retraced].iter().rev()).chain([&DVec3::ZERO]);
        ends.filter(|end| end.is_finite())
            .scan(DVec3::ZERO, |at, &end| Some(self.leg(std::mem::replace(at, end), end)))
            .filter(|leg| leg.seconds > 0.0 && leg.seconds.is_finite())
    }

    fn leg(&self, start: DVec3, end: DVec3) -> Leg {
        Leg { start, end, seconds: start.distance(end) / self.speed }
    }

    fn rest(&self) -> f64 {
        if self.wait.is_finite() { self.wait.max(0.0) } else { 0.0 }
    }

    /// How long the round trip takes, with its rests.
    pub fn seconds(&self) -> f64 {
        self.departure(usize::MAX)
    }

    /// How long after leaving home the leg with this index begins.
    fn departure(&self, leg: usize) -> f64 {
        self.legs().take(leg).map(|leg| leg.seconds + self.rest()).sum()
    }

    /// The offset from home, so long after leaving it.
    pub fn offset(&self, mut elapsed: f64) -> DVec3 {
        for leg in self.legs() {
            if elapsed < leg.seconds + self.rest() {
                return leg.offset(elapsed);
            }
            elapsed -= leg.seconds + self.rest();
        }
        DVec3::ZERO
    }

    /// The index of the leg that is under way, or during a rest the next one.
    fn leg_ahead(&self, elapsed: f64) -> usize {
        let mut departure = 0.0;
        let is_ahead = |leg: Leg| {
            let arrival = departure + leg.seconds;
            departure = arrival + self.rest();
            elapsed < arrival
        };
        self.legs().position(is_ahead).unwrap_or(0)
    }
}

/// A straight move from rest to rest.
#[derive(Clone, Copy)]
struct Leg {
    start: DVec3,
    end: DVec3,
    seconds: f64,
}

impl Leg {
    /// Eased by smoothstep.
    fn offset(self, elapsed: f64) -> DVec3 {
        let share = if elapsed < self.seconds { (elapsed / self.seconds).max(0.0) } else { 1.0 };
        self.start.lerp(self.end, share * share * (3.0 - 2.0 * share))
    }
}

/// The way from where a platform was blocked to one end of the leg that it was on.
#[derive(Clone, Copy, Debug)]
struct Detour {
    leg: usize,
    from: DVec3,
    /// It is going back to the leg's start.
    is_retreat: bool,
    elapsed: f64,
}

impl Detour {
    /// `None` if the trip has been edited, and no longer has its leg.
    fn path(self, trip: &Trip) -> Option<Leg> {
        let leg = trip.legs().nth(self.leg)?;
        Some(trip.leg(self.from, if self.is_retreat { leg.start } else { leg.end }))
    }
}

#[derive(Clone, Copy, Debug, Default)]
enum Phase {
    /// At home, waiting for a trigger.
    #[default]
    Idle,
    /// This many seconds into the trip.
    OnTrip(f64),
    Detour(Detour),
}

/// How far a platform has got on its [`Trip`], which may be edited at any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    phase: Phase,
    /// The phase before the last [`Self::advance`].
    previous: Phase,
}

impl Progress {
    /// Starts a round trip, unless one is under way.
    pub fn trigger(&mut self) {
        if self.is_idle() {
            self.phase = Phase::OnTrip(0.0);
        }
    }

    /// Whether it is at home, waiting for a trigger.
    pub fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle)
    }

    /// Lets `seconds` pass. If it `repeats`, each round trip follows the last with no trigger.
    pub fn advance(&mut self, trip: &Trip, seconds: f64, repeats: bool) {
        self.previous = self.phase;
        let elapsed = match self.phase {
            Phase::Idle if !repeats => return,
            Phase::Idle => seconds,
            Phase::OnTrip(elapsed) => elapsed + seconds,
            Phase::Detour(mut detour) => {
                detour.elapsed += seconds;
                let rest = if detour.is_retreat { trip.rest().max(MIN_RETRY_WAIT) } else { trip.rest() };
                if detour.path(trip).is_some_and(|path| detour.elapsed < path.seconds + rest) {
                    self.phase = Phase::Detour(detour);
                    return;
                }
                trip.departure(detour.leg + usize::from(!detour.is_retreat))
            }
        };
        let whole = trip.seconds();
        let goes_on = elapsed < whole || (repeats && whole > 0.0);
        self.phase = if goes_on { Phase::OnTrip(elapsed % whole) } else { Phase::Idle };
    }

    /// The offset from home.
    pub fn offset(&self, trip: &Trip) -> DVec3 {
        self.phase.offset(trip)
    }

    /// Undoes the last [`Self::advance`], and heads for the other end of the leg. Does nothing if that was no move.
    pub fn turn_back(&mut self, trip: &Trip) {
        let from = self.previous.offset(trip);
        if from == self.offset(trip) {
            return;
        }
        let (leg, is_retreat) = match self.previous {
            Phase::Idle => (0, true),
            Phase::OnTrip(elapsed) => (trip.leg_ahead(elapsed), true),
            Phase::Detour(detour) => (detour.leg, !detour.is_retreat),
        };
        self.phase = Phase::Detour(Detour { leg, from, is_retreat, elapsed: 0.0 });
        self.previous = self.phase;
    }

    /// Whether it turned so recently that whatever turned it may still feel squeezed.
    pub fn has_just_turned(&self, trip: &Trip) -> bool {
        let Phase::Detour(detour) = self.phase else { return false };
        detour.elapsed < RELEASE_SECONDS || self.offset(trip).distance(detour.from) < RELEASE_DISTANCE
    }
}

impl Phase {
    fn offset(self, trip: &Trip) -> DVec3 {
        match self {
            Self::Idle => DVec3::ZERO,
            Self::OnTrip(elapsed) => trip.offset(elapsed),
            Self::Detour(detour) => detour.path(trip).map_or(detour.from, |path| path.offset(detour.elapsed)),
        }
    }
}
