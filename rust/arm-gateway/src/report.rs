//! What the controller reports of itself, ten times a second.
//!
//! The stream is messages, and a state message is packages. Both start with a big-endian length, which counts itself,
//! and a type byte.

use std::io::{self, Read};

use glam::DVec3;

use crate::notice::{Notice, safety_stop};
use crate::script::GRIPPER_OUTPUT;

const HEADER: usize = 5;
const LONGEST_MESSAGE: usize = 1 << 20;
const ROBOT_STATE: u8 = 16;
const ROBOT_MESSAGE: u8 = 20;
const MODE_DATA: u8 = 0;
const MASTERBOARD_DATA: u8 = 3;
const CARTESIAN_INFO: u8 = 4;
const MODE_RUNNING: u8 = 7;
/// Within the masterboard's data.
const SAFETY_MODE_OFFSET: usize = 60;
const FIRST_TOOL_OUTPUT_BIT: u8 = 16;
/// No position in metres, and no angle in radians, comes near this.
const ABSURD: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Of the tool, in the frame of the base.
    pub position: DVec3,
    pub rotation: DVec3,
    /// Powered, with the brakes off and no safety stop.
    pub ready: bool,
    pub program_running: bool,
    pub closed: bool,
}

#[derive(Debug, PartialEq)]
pub enum Packet {
    Report(Report),
    Notice(Notice),
}

impl Packet {
    /// The next one, passing over other messages. An error means that the stream can't be trusted any more.
    pub fn read(stream: &mut impl Read) -> io::Result<Self> {
        let invalid = || io::Error::new(io::ErrorKind::InvalidData, "it sent something that is not a robot's state");
        loop {
            let mut header = [0; HEADER];
            stream.read_exact(&mut header)?;
            let (kind, length) = open(&header).ok_or_else(invalid)?;
            let mut body = vec![0; length];
            stream.read_exact(&mut body)?;
            if kind == ROBOT_STATE {
                return Report::parse(&body).map(Self::Report).ok_or_else(invalid);
            } else if kind == ROBOT_MESSAGE
                && let Some(notice) = Notice::parse(&body)
            {
                return Ok(Self::Notice(notice));
            }
        }
    }
}

impl Report {
    fn parse(message: &[u8]) -> Option<Self> {
        // After a timestamp and two flags about simulation.
        let [powered, emergency, protective, running, paused, mode] =
            *package(message, MODE_DATA)?.get(10..)?.first_chunk()?;
        let board = package(message, MASTERBOARD_DATA)?;
        let outputs = u32::from_be_bytes(*board.get(4..)?.first_chunk()?);
        // A safeguard stop has no flag of its own.
        let is_held = board.get(SAFETY_MODE_OFFSET).copied().and_then(safety_stop).is_some();
        let pose = package(message, CARTESIAN_INFO)?.as_chunks().0.first_chunk::<6>()?.map(f64::from_be_bytes);
        pose.iter().all(|number| number.abs() < ABSURD).then(|| Self {
            position: DVec3::from_slice(&pose[..3]),
            rotation: DVec3::from_slice(&pose[3..]),
            ready: powered != 0 && emergency == 0 && protective == 0 && !is_held && mode == MODE_RUNNING,
            program_running: running != 0 || paused != 0,
            closed: outputs >> (FIRST_TOOL_OUTPUT_BIT + GRIPPER_OUTPUT) & 1 == 1,
        })
    }
}

/// The type, and the length of what follows the header.
fn open(&[a, b, c, d, kind]: &[u8; HEADER]) -> Option<(u8, usize)> {
    let length = (u32::from_be_bytes([a, b, c, d]) as usize).checked_sub(HEADER)?;
    (length <= LONGEST_MESSAGE).then_some((kind, length))
}

fn package(mut message: &[u8], wanted: u8) -> Option<&[u8]> {
    loop {
        let (header, rest) = message.split_first_chunk()?;
        let (kind, length) = open(header)?;
        let (body, rest) = rest.split_at_checked(length)?;
        if kind == wanted {
            return Some(body);
        }
        message = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn framed(kind: u8, body: &[u8]) -> Vec<u8> {
        [&(body.len() as u32 + 5).to_be_bytes()[..], &[kind], body].concat()
    }

    fn state(flags: [u8; 6], x: f64) -> Vec<u8> {
        let pose = [x, 0.2, 0.3, 0.0, 3.0, 0.0].map(f64::to_be_bytes).concat();
        let mode = [&[0; 10][..], &flags].concat();
        framed(
            16,
            &[framed(0, &mode), framed(99, b"new"), framed(3, &[0, 0, 0, 0, 0, 1, 0, 0]), framed(4, &pose)].concat(),
        )
    }

    fn read(mut bytes: &[u8]) -> io::Result<Report> {
        let Packet::Report(report) = Packet::read(&mut bytes)? else { panic!("it is no report") };
        Ok(report)
    }

    const IDLE: [u8; 6] = [1, 0, 0, 0, 0, 7];

    #[test]
    fn unknown_messages_and_packages_are_passed_over() {
        let report = read(&[framed(20, b"version"), state(IDLE, 0.1)].concat()).unwrap();
        assert_eq!((report.position, report.rotation), (DVec3::new(0.1, 0.2, 0.3), DVec3::Y * 3.0));
        assert!(report.ready && report.closed && !report.program_running);
    }

    #[test]
    fn an_arm_that_is_off_stopped_or_braked_is_not_ready() {
        for flags in [[0, 0, 0, 0, 0, 7], [1, 1, 0, 0, 0, 7], [1, 0, 1, 0, 0, 7], [1, 0, 0, 0, 0, 5]] {
            assert!(!read(&state(flags, 0.1)).unwrap().ready, "{flags:?}");
        }
    }

    #[test]
    fn nonsense_is_an_error() {
        let good = state(IDLE, 0.1);
        let cut = (5..good.len()).map(|length| framed(16, &good[5..length]));
        for bytes in cut.chain([state(IDLE, f64::NAN), state(IDLE, 1e9), vec![0; 9], b"HTTP/1.1 400".to_vec()]) {
            assert_eq!(read(&bytes).unwrap_err().kind(), io::ErrorKind::InvalidData);
        }
    }
}
