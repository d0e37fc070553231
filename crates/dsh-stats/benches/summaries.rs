//! Time per pair of each summary, from the size of a small trial to that of a large file.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use dsh_stats::{NumberSummary, Pair, PassSummary};

fn pairs<T>(count: usize, tasks: usize, mut value: impl FnMut() -> T) -> Vec<Pair<T>> {
    (0..count)
        .map(|index| Pair::on(format!("task-{}", index % tasks), value(), value()))
        .collect()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut random = fastrand::Rng::with_seed(1);
    for tasks in [1, 20] {
        let mut group = criterion.benchmark_group(format!("{tasks}-task"));
        for count in [200, 20_000, 200_000] {
            group.throughput(Throughput::Elements(count as u64));
            let numbers = pairs(count, tasks, || random.f64());
            group.bench_function(BenchmarkId::new("numbers", count), |bench| {
                bench.iter(|| NumberSummary::of(black_box(&numbers)));
            });
            let passes = pairs(count, tasks, || random.bool());
            group.bench_function(BenchmarkId::new("passes", count), |bench| {
                bench.iter(|| PassSummary::of(black_box(&passes)));
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
