use freerun_routes::*;
use glam::Vec3;

#[test]
fn death_follows_the_hit_that_takes_the_last_health() {
    let hit = Hit { damage: Damage::new(1.5).unwrap(), point: Vec3::ONE, normal: Vec3::Y };
    let mut vitals = Vitals::new(2.0, Vec3::X);
    assert!(vitals.take_hit(hit).eq([Reaction::Hit(hit)]));
    assert!(vitals.take_hit(hit).eq([Reaction::Hit(hit), Reaction::Died]));
    assert_eq!(vitals.health, 0.0);
}

#[test]
fn nothing_heals_and_a_slow_blade_does_not_count() {
    assert!(Damage::new(-1.0).is_err() && Damage::new(f32::NAN).is_err());
    let damage = |damage, speed| BladeRule { damage, min_speed: 2.0 }.damage_at(speed).map(Damage::amount);
    assert_eq!([damage(1.0, 1.9), damage(1.0, f32::NAN)], [None, None]);
    assert_eq!([damage(1.0, 2.0), damage(-1.0, 2.0)], [Some(1.0), Some(0.0)]);
}

#[test]
fn only_the_first_noise_in_range_alerts_and_none_alerts_the_deaf() {
    let (mut vitals, temper) = (Vitals::default(), Temper::default());
    let noise = Noise { position: Vec3::X * 5.0, radius: 5.0 };
    assert_eq!(vitals.hear(Vec3::NEG_X, noise, &temper), None);
    assert_eq!(vitals.hear(Vec3::ZERO, noise, &Temper { alert_seconds: 0.0, ..temper }), None);
    assert_eq!(vitals.hear(Vec3::ZERO, noise, &temper), Some(Reaction::Alerted(noise.position)));
    assert_eq!(vitals.hear(Vec3::ZERO, noise, &temper), None);
    assert!(vitals.attention.is_alert());
}
