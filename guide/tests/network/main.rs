//! Networks, their training and their files, through the public API.

mod files;
mod inference;
mod learning;
mod toys;
