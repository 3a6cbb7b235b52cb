package io.workerpool.benchmark;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * Takes every {@link Figure} over one span: from an empty executor until the iteration's last task has run. JMH's own
 * score is not used, since it counts submissions, and adds up rates that each submitter took over a span of its own.
 */
public final class Meter implements InternalProfiler {

    private static final long DRAIN_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final ThreadMXBean javaThreads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private Map<String, ThreadUsage> usageBefore = Map.of();
    private long bytesBefore;
    private long tasksBefore;
    private long start;

    @Override
    public String getDescription() {
        return "Throughput and cost of the tasks that ran";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        usageBefore = ThreadUsage.snapshot();
        bytesBefore = allocatedBytes();
        tasksBefore = Tally.tasks();
        start = System.nanoTime();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        long tasks =
                result.getMetadata().getAllOps() * Workload.valueOf(benchmark.getParam("workload")).tasksPerOperation;
        awaitExactly(tasks);
        double nanos = (double) (System.nanoTime() - start);
        double bytes = (double) (allocatedBytes() - bytesBefore);
        List<ThreadUsage> usage = ThreadUsage.since(usageBefore);
        return List.of(
                result(Figure.THROUGHPUT, tasks * 1e6 / nanos),
                // Compiling is paid once, not per task, and on a trickle it would outweigh all the rest.
                result(Figure.CPU_PER_TASK, sum(usage, thread -> !thread.isCompiler(), ThreadUsage::cpuNanos) / tasks),
                result(Figure.BYTES_PER_TASK, bytes / tasks),
                result(Figure.WAIT_P99, Tally.takeWaitPercentile()),
                result(Figure.WAKE_UPS, sum(usage, ThreadUsage::belongsToPool, ThreadUsage::timesScheduled)),
                result(Figure.COMPILING, sum(usage, ThreadUsage::isCompiler, ThreadUsage::cpuNanos) / 1e6));
    }

    private void awaitExactly(long submitted) {
        long waitingSince = System.nanoTime();
        while (Tally.tasks() - tasksBefore < submitted && System.nanoTime() - waitingSince < DRAIN_LIMIT_NANOS) {
            LockSupport.parkNanos(100_000);
        }
        long ran = Tally.tasks() - tasksBefore;
        if (ran != submitted) {
            throw new IllegalStateException(submitted + " tasks were submitted, but " + ran + " ran");
        }
    }

    private long allocatedBytes() {
        return Arrays.stream(javaThreads.getThreadAllocatedBytes(javaThreads.getAllThreadIds()))
                .sum();
    }

    /** NaN when no thread matches, so that finding no threads cannot pass for using nothing. */
    private static double sum(List<ThreadUsage> usage, Predicate<ThreadUsage> which, ToLongFunction<ThreadUsage> what) {
        return usage.stream()
                .filter(which)
                .mapToLong(what)
                .asDoubleStream()
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }

    private static ScalarResult result(Figure figure, double value) {
        return new ScalarResult(figure.name(), value, figure.unit, AggregationPolicy.AVG);
    }
}
