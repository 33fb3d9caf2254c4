use freerun_routes::*;
use glam::Vec3;
use proptest::prelude::*;

use crate::random::point;
use crate::{at_speed, bake};

/// A street that forks round a block.
fn crowd_of(count: usize, seed: u64) -> Crowd {
    let mut graph = Graph::default();
    graph.add("spawn", Vec3::Z * 8.0, Role::Spawn);
    graph.add("goal", Vec3::Z * -8.0, Role::Goal);
    for side in [-6.0, 6.0] {
        let corner = graph.add("", Vec3::X * side, Role::None);
        graph.link(0, corner);
        graph.link(corner, 1);
    }
    let mut crowd = Crowd::new(bake(&graph), seed);
    crowd.spawn(count, &Spawn { pace: at_speed(2.0), scatter: 1.0, health: 2.0 }).unwrap();
    crowd
}

/// From a point to the surface of an enemy's capsule.
fn gap(crowd: &Crowd, enemy: Enemy, point: Vec3) -> f32 {
    let (feet, Capsule { radius, height }) = (enemy.position(), crowd.body);
    point.distance(feet.with_y(point.y.clamp(feet.y + radius, feet.y + height - radius))) - radius
}

#[test]
fn walking_hearing_fighting_and_arriving_allocate_nothing() {
    let mut crowd = crowd_of(500, 1);
    while crowd.next_event().is_some() {}
    let (mut arrived, mut died, mut alerted) = (0, 0, 0);
    let counted = allocation_counter::measure(|| {
        while !crowd.is_empty() {
            crowd.step(1.0 / 30.0);
            crowd.hear(Noise { position: Vec3::X * 6.0, radius: 3.0 });
            crowd.overlap(Vec3::X * 6.0, 2.0, |_| {});
            if let Some(hit) = crowd.cast(Vec3::Y, Vec3::new(-9.0, 1.0, 0.0), 0.1) {
                crowd.hit(hit.id, Hit { damage: Damage::new(1.0).unwrap(), point: hit.point, normal: hit.normal });
            }
            while let Some(event) = crowd.next_event() {
                arrived += usize::from(matches!(event, CrowdEvent::Arrived { .. }));
                died += usize::from(matches!(event, CrowdEvent::Reacted { reaction: Reaction::Died, .. }));
                alerted += usize::from(matches!(event, CrowdEvent::Reacted { reaction: Reaction::Alerted(_), .. }));
            }
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(arrived > 0 && died > 0 && alerted > 0);
    assert_eq!(arrived + died, 500);
    assert!(allocation_counter::measure(|| drop(crowd_of(1, 1))).count_total > 0, "the counter counts");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn queries_agree_with_asking_everyone(from in point(9.0), to in point(9.0), radius in 0.0_f32..1.0, seed: u64) {
        let mut crowd = crowd_of(250, seed);
        crowd.step(1.0);
        for id in (1..250).step_by(5) {
            crowd.remove(id);
        }
        let (from, to) = (from + Vec3::Y * 1.5, to + Vec3::Y);
        let mut found = Vec::new();
        crowd.overlap(from, 3.0 * radius, |enemy| found.push(enemy.id()));
        for enemy in crowd.enemies() {
            prop_assert_eq!(crowd.enemy(enemy.id()).map(|found| found.position()), Some(enemy.position()));
            let gap = gap(&crowd, enemy, from) - 3.0 * radius;
            let times = found.iter().filter(|&&id| id == enemy.id()).count();
            prop_assert!(gap.abs() < 1e-4 || times == usize::from(gap < 0.0));
        }

        let hit = crowd.cast(from, to, radius);
        let end = from.lerp(to, hit.map_or(1.0, |hit| hit.fraction));
        if let Some(hit) = hit {
            let enemy = crowd.enemy(hit.id).unwrap();
            prop_assert!(gap(&crowd, enemy, end) < radius + 1e-3);
            prop_assert!(gap(&crowd, enemy, hit.point).abs() < 1e-3);
        }
        if hit.is_none_or(|hit| hit.fraction > 0.0) {
            for passed in (0..=40).map(|step| from.lerp(end, step as f32 / 40.0)) {
                prop_assert!(crowd.enemies().all(|enemy| gap(&crowd, enemy, passed) > radius - 1e-3));
            }
        }

        crowd.hear(Noise { position: from, radius: 5.0 * radius });
        for enemy in crowd.enemies() {
            prop_assert_eq!(enemy.is_alert(), enemy.position().distance(from) <= 5.0 * radius);
        }
    }
}
