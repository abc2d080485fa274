//! Tests of the whole server, over real sockets. One binary, so that it is linked once.

mod boards;
mod dialogue;
mod manual;
mod names;
mod playing;
mod startup;
mod support;
