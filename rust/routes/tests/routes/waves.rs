use std::collections::VecDeque;

use freerun_routes::{Difficulty, WaveEvent, Waves};
use proptest::prelude::*;

proptest! {
    #[test]
    fn every_wave_is_sent_in_full_and_cleared_in_order(
        (waves, first_wave_size, size_growth) in (1..5_u32, 1..9_u32, 0..4_u32),
        spawn_interval in prop_oneof![Just(0.0), 0.0_f32..0.3],
        rest_seconds in prop_oneof![Just(0.0), 0.0_f32..1.0],
        wait_for_clear: bool,
        lifetime in 0..30,
    ) {
        let difficulty = Difficulty {
            waves, first_wave_size, size_growth, spawn_interval, rest_seconds, wait_for_clear, ..Difficulty::default()
        };
        let (mut run, mut alive) = (Waves::default(), VecDeque::new());
        let (mut sent, mut cleared, mut finished) = (Vec::new(), 0, 0);
        for tick in 0..500 {
            run.pass(0.1);
            alive.retain(|&(_, born)| tick < born + lifetime);
            let oldest = alive.front().map(|&(wave, _)| wave);
            prop_assert!(!run.is_waiting(oldest) || run.clone().next_event(&difficulty, oldest).is_none());
            while let Some(event) = run.next_event(&difficulty, alive.front().map(|&(wave, _)| wave)) {
                prop_assert_eq!(finished, 0);
                match event {
                    WaveEvent::Started(_) => {
                        prop_assert!(!wait_for_clear || alive.is_empty());
                        sent.push(0);
                    }
                    WaveEvent::Due(wave, count) => {
                        sent[wave.number as usize - 1] += count;
                        alive.push_back((wave.number, tick));
                    }
                    WaveEvent::Cleared(wave) => {
                        cleared += 1;
                        prop_assert!(wave == cleared && alive.iter().all(|&(other, _)| other > wave));
                    }
                    WaveEvent::Finished => finished += 1,
                }
            }
        }
        prop_assert_eq!(sent, (0..waves).map(|later| first_wave_size + later * size_growth).collect::<Vec<_>>());
        prop_assert_eq!((cleared, finished), (waves, 1));
    }
}
