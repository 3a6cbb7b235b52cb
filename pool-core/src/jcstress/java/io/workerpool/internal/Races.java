package io.workerpool.internal;

import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;

/** Runs jcstress, which by itself reports success when it finds no test, cannot schedule one or skips one. */
public final class Races {

    private Races() {}

    public static void main(String[] arguments) throws Exception {
        Options options = new Options(arguments);
        if (!options.parse()) {
            throw new IllegalArgumentException("jcstress did not accept its options");
        }
        JCStress harness = new JCStress(options);
        if (harness.getTests().isEmpty()) {
            throw new AssertionError("No test matches " + options.getTestFilter());
        }
        // Throws on a forbidden outcome, an error or a timeout.
        harness.run();

        InProcessCollector results = new InProcessCollector();
        DiskReadCollector reader = new DiskReadCollector(options.getResultFile(), results);
        reader.dump();
        reader.close();
        for (String test : harness.getTests()) {
            long samples = results.getTestResults().stream()
                    .filter(result -> result.getName().equals(test))
                    .mapToLong(TestResult::getTotalCount)
                    .sum();
            if (samples == 0) {
                throw new AssertionError(test + " did not run");
            }
            System.out.printf("%,14d samples of %s%n", samples, test);
        }
    }
}
