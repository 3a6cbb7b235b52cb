package io.workerpool.spring.support;

/** A mistake in the application's settings, beans or annotations, with what to change. It stops the start. */
public final class PoolSetupException extends RuntimeException {

    private static final long serialVersionUID = 1;

    private final String problem;
    private final String remedy;

    /** Creates the exception from two texts of whole sentences. */
    public PoolSetupException(String problem, String remedy) {
        super(Printable.of(problem + " " + remedy));
        this.problem = Printable.of(problem);
        this.remedy = Printable.of(remedy);
    }

    String problem() {
        return problem;
    }

    String remedy() {
        return remedy;
    }
}
