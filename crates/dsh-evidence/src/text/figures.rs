//! One way to write each kind of figure.

/// Stands for a figure that was not reported.
pub const UNKNOWN: &str = "–";

/// A figure in the given format, or [`UNKNOWN`].
pub fn or_unknown<T>(figure: Option<T>, format: impl FnOnce(T) -> String) -> String {
    figure.map_or_else(|| UNKNOWN.to_owned(), format)
}

/// Milliseconds as `850ms`, `4.3s`, `1m 05s` or `2h 03m`.
pub fn duration(ms: u64) -> String {
    let seconds = ms.saturating_add(500) / 1000;
    match ms {
        0..1000 => format!("{ms}ms"),
        1000..59_950 => format!("{:.1}s", ms as f64 / 1000.0),
        _ if seconds < 3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        _ => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

/// A count as `950`, `12.3k`, `4.56M` or `1.20B`.
pub fn tokens(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        1000..999_950 => format!("{:.1}k", count as f64 / 1e3),
        999_950..999_995_000 => format!("{:.2}M", count as f64 / 1e6),
        _ => format!("{:.2}B", count as f64 / 1e9),
    }
}

/// US dollars as `$12.34`, or `$0.0123` below a dollar. Tiny amounts get six decimals.
pub fn money(usd: f64) -> String {
    let sign = if usd < 0.0 { "-" } else { "" };
    match usd.abs() {
        0.0 => "$0.00".to_owned(),
        amount @ ..0.001 => format!("{sign}${amount:.6}"),
        amount @ ..1.0 => format!("{sign}${amount:.4}"),
        amount => format!("{sign}${amount:.2}"),
    }
}

/// A fraction as `83%`.
pub fn percent(fraction: f64) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{}%", (fraction * 100.0).round() + 0.0)
}
