package io.workerpool.spring.advice;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** Works out one method's {@code key} from a call's arguments. */
final class KeyExpression {

    private final PooledMethod pooled;
    private final String text;
    private final Map<String, Integer> positions;
    private final SpelExpression expression;
    private final EvaluationContext shared;

    // Set where the key is simply one argument, which needs no evaluation.
    private final @Nullable Integer wholeArgument;

    KeyExpression(PooledMethod pooled, String text) {
        this.pooled = pooled;
        this.text = text;
        this.positions = pooled.parameterPositions();
        this.expression = new KeyParser(pooled, text, positions.keySet()).parse();
        SpelNode root = expression.getAST();
        this.wholeArgument = root instanceof VariableReference ? positions.get(KeyParser.nameOf(root)) : null;
        StandardEvaluationContext context = new StandardEvaluationContext();
        context.setTypeLocator(new StandardTypeLocator(pooled.beanClass().getClassLoader()));
        this.shared = context;
    }

    Object evaluate(@Nullable Object[] arguments) {
        Object key;
        try {
            key = wholeArgument != null
                    ? arguments[wholeArgument]
                    : expression.getValue(new ArgumentScope(shared, positions, arguments));
        } catch (RuntimeException failure) {
            throw unusable("could not be evaluated", failure);
        }
        if (key == null) {
            throw unusable("is null", null);
        }
        if (key.getClass().isArray()) {
            throw unusable("is an array, which equals no other array", null);
        }
        return key;
    }

    private RuntimeException unusable(String problem, @Nullable Throwable cause) {
        return new IllegalArgumentException(
                pooled.describe() + " was not run, because its key \"" + text + "\" " + problem, cause);
    }
}
