//! What dshx knows about the tests and runners of each ecosystem.
