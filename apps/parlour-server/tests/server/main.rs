//! Real servers and clients. All traffic stays on loopback or in namespaces that a test creates.

mod bad_input;
mod discovery;
mod durability;
mod fairness;
mod games;
mod limits;
mod migration;
mod parsing;
mod playing;
mod raw;
mod recovery;
mod rooms;
mod security;
mod support;
