package io.workerpool.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;

/** Starts an application of 1,000 beans, each of its own class with ten methods, with and without the starter. */
public final class StartupRace {

    private static final int BEANS = 1000;

    private enum Figure {
        WITHOUT,
        ADDED
    }

    private StartupRace() {}

    static void run() throws IOException {
        Path folder = Files.createTempDirectory("beans");
        try {
            compileBeans(folder);
            Samples<Figure> millis = new Samples<>();
            for (int pair = 0; pair < 8 * Samples.FORKS; pair++) {
                // Pairs, each side leading in turn, so that the machine's drift favours neither.
                boolean starterLeads = pair % 2 == 0;
                double first = start(folder, starterLeads);
                double second = start(folder, !starterLeads);
                millis.add(Figure.WITHOUT, starterLeads ? second : first);
                millis.add(Figure.ADDED, starterLeads ? first - second : second - first);
            }
            System.out.printf(
                    Locale.ROOT,
                    "start: %.0f ms without the starter, %.0f ms more with it; half of the pairs add %.0f to %.0f ms%n",
                    millis.median(Figure.WITHOUT),
                    millis.median(Figure.ADDED),
                    millis.percentile(Figure.ADDED, 25),
                    millis.percentile(Figure.ADDED, 75));
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        Class<?>[] beans = new Class<?>[BEANS];
        for (int bean = 0; bean < BEANS; bean++) {
            beans[bean] = Class.forName("beans.Bean" + bean);
        }
        long start = System.nanoTime();
        var context = Applications.of(Boolean.parseBoolean(arguments[0]), beans).run();
        long end = System.nanoTime();
        context.close();
        System.out.println((end - start) / 1e6);
    }

    private static double start(Path folder, boolean withStarter) throws IOException {
        return Double.parseDouble(Fork.java(folder.toString(), StartupRace.class, Boolean.toString(withStarter)));
    }

    private static void compileBeans(Path folder) throws IOException {
        StringBuilder source = new StringBuilder("package beans;");
        for (int bean = 0; bean < BEANS; bean++) {
            source.append("class Bean").append(bean).append(" {");
            for (int method = 0; method < 10; method++) {
                source.append("public void method").append(method).append("(String text) {}");
            }
            source.append('}');
        }
        Path file = Files.writeString(folder.resolve("Beans.java"), source);
        if (ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString())
                != 0) {
            throw new IllegalStateException("The beans did not compile");
        }
    }
}
