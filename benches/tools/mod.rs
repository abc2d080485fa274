//! Trainers, flawed players and simulations. The benchmarks measure with them, and so do unit tests.
#![allow(dead_code, reason = "each benchmark uses only some of them")]

pub mod flaws;
pub mod regret;
pub mod simulation;
pub mod train;
pub mod trial;
