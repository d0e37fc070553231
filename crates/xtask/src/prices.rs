//! Refreshing the price list that dshx ships.

use anyhow::Result;
use dshx_testkit::checkout;

use crate::shell::Run;
use crate::tools;

const LIST: &str = "crates/dsh-evidence/src/price/list.tsv";

pub fn refresh() -> Result<()> {
    let table = tools::python_with_newest("genai-prices")?
        .arg("crates/xtask/src/prices.py")
        .read()?;
    std::fs::write(checkout().join(LIST), table)?;
    eprintln!("Wrote {LIST}; read its diff before you commit it.");
    Ok(())
}
