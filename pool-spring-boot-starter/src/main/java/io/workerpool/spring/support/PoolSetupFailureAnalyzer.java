package io.workerpool.spring.support;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a {@link PoolSetupException} as Boot's description and action, in place of a stack trace. */
final class PoolSetupFailureAnalyzer extends AbstractFailureAnalyzer<PoolSetupException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, PoolSetupException cause) {
        return new FailureAnalysis(cause.problem(), cause.remedy(), cause);
    }
}
