//! An example of driving hardware from a game: jog commands come in over MQTT, are checked, and go out as URScript.
//! It has never driven a real arm.
//!
//! The program's framing (`def`, indented lines, `end`) follows "Connecting to URControl" in the URScript manual. The
//! three functions were checked against quotations of that manual's entries. The messages' layout, error C210 and the
//! pendant's settings follow Universal Robots' client library, and the parser reads the URSim 5.8 capture in that
//! library's tests. What each port sends follows their guide to the primary and secondary interfaces.

mod arm;
mod command;
mod delivery;
mod gateway;
mod guard;
mod notice;
mod report;
mod script;

use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use freerun_net::mqtt::{self, Options, Security};
use glam::DVec3;

use crate::arm::{Arm, Controller, DryRun};
use crate::delivery::Delivery;
use crate::gateway::Gateway;
use crate::guard::{ACCELERATIONS, Guard, Limits, SPEEDS};

/// The primary interface, and the secondary one, which sends no error messages.
const ARM_PORTS: [u16; 2] = [30001, 30002];

/// Checks jog commands from MQTT and sends them to a Universal Robots UR3e.
///
/// An example, not a safety device. It has never driven a real arm.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The arm's IP address. Without it this is a dry run, which only prints what it would send
    #[arg(long, value_name = "ADDRESS")]
    arm: Option<IpAddr>,
    /// [default: 30001, or failing that 30002, on which the arm sends no error messages]
    #[arg(long, value_name = "PORT", requires = "arm")]
    arm_port: Option<u16>,
    /// The box that the tool must stay in: two opposite corners, in metres, in the frame of the base
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", default_value = "0.2,-0.2,0.1,0.4,0.2,0.4", allow_hyphen_values = true,
          value_parser = corners)]
    workspace: [DVec3; 2],
    /// In m/s, up to 0.25
    #[arg(long, default_value_t = 0.1, value_parser = within(SPEEDS))]
    speed: f64,
    /// In m/s², up to 1.2
    #[arg(long, default_value_t = 0.5, value_parser = within(ACCELERATIONS))]
    acceleration: f64,
    #[arg(long, value_name = "HOST", default_value = "localhost")]
    broker: String,
    /// [default: 1883, or 8883 with TLS]
    #[arg(long, value_name = "PORT")]
    broker_port: Option<u16>,
    /// The password is read from $FREERUN_MQTT_PASSWORD
    #[arg(long)]
    username: Option<String>,
    /// Use TLS, trusting the public authorities, or only those in this PEM file
    #[arg(long, value_name = "FILE")]
    tls: Option<Option<PathBuf>>,
    /// Commands come on TOPIC/jog; news goes to TOPIC/pose, TOPIC/refused and TOPIC/message
    #[arg(long, default_value = "freerun/arm")]
    topic: String,
}

impl Args {
    fn arm_addresses(&self) -> Option<Vec<SocketAddr>> {
        let ports = self.arm_port.map_or(ARM_PORTS.into(), |port| vec![port]);
        self.arm.map(|address| ports.into_iter().map(|port| SocketAddr::new(address, port)).collect())
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64> + Clone {
    move |text| {
        let number = text.parse()?;
        ensure!(range.contains(&number), "it must be from {} to {}", range.start(), range.end());
        Ok(number)
    }
}

fn corners(text: &str) -> Result<[DVec3; 2]> {
    let numbers = text.split(',').map(str::trim).map(within(-1.0..=1.0)).collect::<Result<Vec<_>>>()?;
    ensure!(numbers.len() == 6, "it must be six numbers");
    let (one, other) = (DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..]));
    Ok([one.min(other), one.max(other)])
}

fn main() -> Result<()> {
    let args = Args::parse();
    mqtt::check_topic(&args.topic)?;
    let addresses = args.arm_addresses();
    let security = match &args.tls {
        None => Security::Plain,
        Some(None) => Security::PublicTls,
        Some(Some(file)) => {
            Security::PrivateTls(fs::read(file).with_context(|| format!("can't read {}", file.display()))?)
        }
    };
    let broker = Options {
        host: args.broker,
        port: args.broker_port,
        password: args.username.as_ref().and_then(|_| env::var("FREERUN_MQTT_PASSWORD").ok()).unwrap_or_default(),
        username: args.username.unwrap_or_default(),
        security,
        keep_alive: 2,
        ..Options::default()
    };
    let [least, most] = args.workspace;
    let arm: Box<dyn Arm> = match addresses {
        Some(addresses) => Box::new(Controller::connect(addresses)),
        None => {
            println!("Dry run: nothing is sent to any arm.");
            Box::new(DryRun::new(least.midpoint(most)))
        }
    };
    let guard = Guard::new(Limits { least, most, speed: args.speed, acceleration: args.acceleration });
    Gateway { delivery: Delivery::new(arm), guard, dry_run: args.arm.is_none(), prefix: args.topic }.run(&broker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_there_is_no_arm_and_the_primary_port_comes_before_the_secondary() {
        let ports = |line: &str| {
            let addresses = Args::try_parse_from(line.split(' ')).unwrap().arm_addresses();
            addresses.map(|addresses| addresses.iter().map(SocketAddr::port).collect::<Vec<_>>())
        };
        assert_eq!(ports("gateway"), None);
        assert_eq!(ports("gateway --arm 127.0.0.1"), Some(vec![30001, 30002]));
        assert_eq!(ports("gateway --arm 127.0.0.1 --arm-port 30002"), Some(vec![30002]));
    }

    #[test]
    fn the_caps_can_not_be_raised() {
        for flag in ["--speed=0.26", "--speed=NaN", "--speed=0", "--acceleration=2", "--workspace=0,0,0,200,200,200"] {
            assert!(Args::try_parse_from(["gateway", flag]).is_err(), "{flag}");
        }
    }
}
