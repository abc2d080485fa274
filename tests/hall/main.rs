//! Tests of the whole server, over real sockets. One binary, so that it is linked once.

mod admin;
#[cfg(unix)]
mod arena;
mod balancer;
mod bench;
mod boards;
mod classroom;
mod clients;
mod dialogue;
mod duel_faults;
mod duels;
mod embedding;
mod exams;
#[cfg(target_os = "linux")]
mod faults;
mod format_2;
mod lanes;
mod layers;
mod limits;
mod logins;
mod manual;
#[cfg(unix)]
mod migration;
mod names;
mod page;
mod people;
mod playing;
#[cfg(unix)]
mod postgres;
mod random;
mod releases;
mod replays;
mod report_route;
mod reports;
mod saved_code;
mod seats;
mod skill;
mod sleuth;
mod slips;
mod starters;
mod startup;
#[cfg(target_os = "linux")]
mod storage;
mod support;
mod tables;
mod teacher;
mod teacher_door;
mod tls;
mod tournaments;
mod visits;
mod watching;
mod web;
mod web_guards;
