//! Tests of the sidecar alone. Those that need DSH and the executable are in `dshx-cli`.

mod generated;
