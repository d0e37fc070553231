//! What dshx knows of each ecosystem's tests, runner settings and output.

mod cheats;
mod counts;
mod cross;
mod detection;
mod honest;
mod support;
