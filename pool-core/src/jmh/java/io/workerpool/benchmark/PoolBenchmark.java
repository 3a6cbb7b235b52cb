package io.workerpool.benchmark;

import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One submitter. A fork sees one contender and one workload, so the JIT inlines through both. */
@State(Scope.Thread)
public class PoolBenchmark {

    /** The executor that the submitters share. It ends with its JVM: closing it would fall in the measured time. */
    @State(Scope.Benchmark)
    public static class Shared {
        @Param
        public Contender contender;

        @Param
        public Workload workload;

        @Param("16")
        public int workers;

        @Param("1024")
        public int queue;

        @Param("500")
        public double stepsPerMicrosecond;

        private Executor executor;

        @Setup
        public void start() throws Exception {
            executor = workload.start(contender, workers, queue);
            if (workload == Workload.IDLE) {
                useEveryWorker();
            }
        }

        private void useEveryWorker() {
            var meeting = new Phaser(workers + 1);
            for (int i = 0; i < workers; i++) {
                executor.execute(meeting::arriveAndAwaitAdvance);
            }
            meeting.arriveAndAwaitAdvance();
        }
    }

    private Workload.Operation operation;

    @Setup(Level.Iteration)
    public void prepare(Shared shared) {
        operation = shared.workload.operation(
                shared.executor, new Work(shared.stepsPerMicrosecond), shared.workers + shared.queue);
    }

    @Benchmark
    public void submit() throws Exception {
        operation.run();
    }
}
