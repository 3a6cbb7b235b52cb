package io.workerpool.benchmark;

/**
 * One race.
 *
 * @param loaded whether another process keeps every core busy meanwhile
 */
record Row(String name, Workload workload, int submitters, int workers, int queue, boolean loaded, Target target) {

    Row {
        if (submitters < 1 || workers < 1 || queue < 0) {
            throw new IllegalArgumentException(
                    "Row '" + name + "' needs at least 1 submitter, 1 worker and a queue of 0");
        }
    }

    /** Reads {@code workload:submitters:workers:queue}, with {@code :loaded} after it for a loaded host. */
    static Row parse(String name, String shape, Target target) {
        if (!shape.matches("[^:]+(:\\d{1,9}){3}(:loaded)?")) {
            throw new IllegalArgumentException("'" + shape + "' is not workload:submitters:workers:queue[:loaded]");
        }
        String[] parts = shape.split(":", -1);
        return new Row(
                name,
                Names.parse(Workload.class, parts[0]),
                Integer.parseInt(parts[1]),
                Integer.parseInt(parts[2]),
                Integer.parseInt(parts[3]),
                parts.length == 5,
                target);
    }

    String shape() {
        return Names.of(workload) + ":" + submitters + ":" + workers + ":" + queue + (loaded ? ":loaded" : "");
    }

    boolean needs(Contender contender) {
        return contender == Contender.POOL
                || switch (target.baseline()) {
                    case BEST_PEER, INLINE_LIMIT -> contender.isPeer() || workload.hasInlineLimit();
                    // The priority queue is an array too, and has no linked twin.
                    case JDK ->
                        contender == Contender.JDK_ARRAY
                                || (contender == Contender.JDK_LINKED && workload != Workload.PRIORITIES);
                    case VIRTUAL -> contender == Contender.VIRTUAL;
                    case NONE -> false;
                };
    }
}
