package io.workerpool.spring.endpoint;

import io.workerpool.Pool;
import io.workerpool.RunningTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes what a pool's workers are running, within limits that keep the answer quick for any size of pool. */
final class RunningReport {

    private static final int MOST_TASKS = 1000;
    private static final int MOST_STACKS = 20;
    private static final int MOST_FRAMES = 100;

    private RunningReport() {}

    static Map<String, Object> of(Pool pool) {
        List<RunningTask> tasks = pool.runningTasks();
        List<Map<String, Object>> listed = new ArrayList<>();
        // The longest-running come first, and so do the stuck ones.
        for (RunningTask task : tasks.subList(0, Math.min(tasks.size(), MOST_TASKS))) {
            listed.add(describe(task, task.stuck() && listed.size() < MOST_STACKS));
        }
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("running", listed);
        report.put("runningOmitted", tasks.size() - listed.size());
        return report;
    }

    private static Map<String, Object> describe(RunningTask task, boolean withStack) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("thread", task.thread().getName());
        entry.put("task", task.name());
        entry.put("seconds", task.runningFor().toMillis() / 1e3);
        entry.put("stuck", task.stuck());
        if (withStack) {
            entry.put(
                    "stack",
                    Arrays.stream(task.thread().getStackTrace())
                            .limit(MOST_FRAMES)
                            .map(StackTraceElement::toString)
                            .toList());
        }
        return entry;
    }
}
