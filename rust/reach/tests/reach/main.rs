//! The search, on small maps whose answers are known. Every budget is in ticks, so the results repeat.

mod findings;
mod maps;
mod ranges;
