package io.workerpool.spring.transaction;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Tells Spring AOT of the protected method that says whether a holder's transaction has begun. */
final class TransactionHints implements RuntimeHintsRegistrar {

    private static final List<String> HOLDERS = List.of(
            "org.springframework.jdbc.datasource.ConnectionHolder", "org.springframework.orm.jpa.EntityManagerHolder");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        for (String holder : HOLDERS) {
            hints.reflection()
                    .registerTypeIfPresent(
                            loader,
                            holder,
                            type -> type.withMethod(SpringTransactions.IS_BEGUN, List.of(), ExecutableMode.INVOKE));
        }
    }
}
