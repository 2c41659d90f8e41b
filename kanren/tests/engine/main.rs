//! Tests of the engine through its public API, in the syntax that users type.

mod agreement;
mod conformance;
mod depth;
mod embedding;
mod frontier;
mod frontier_agreement;
mod generator;
mod host;
mod limits;
mod loading;
mod numbers;
mod primitives;
mod reader;
mod reference;
mod space;
mod support;
