package io.workerpool.benchmark;

import java.util.List;

/** Runs one of the starter's benchmarks. */
public final class StarterRace {

    private StarterRace() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "calls" -> CallRace.run(List.of(arguments).subList(1, arguments.length));
            case "durable" -> DurableRace.run();
            case "scrape" -> ScrapeRace.run();
            case "startup" -> StartupRace.run();
            case "transactions" -> TransactionRace.run(List.of(arguments).subList(1, arguments.length));
            case "web" -> WebRace.run();
            default ->
                System.out.println(
                        "Choose one of: calls [way:full|bare:callers:workers:queue ...], durable, scrape, startup,"
                                + " transactions [store|starve], web");
        }
    }
}
