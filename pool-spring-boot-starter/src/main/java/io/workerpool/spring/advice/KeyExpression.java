package io.workerpool.spring.advice;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** One method's {@code key}, parsed and checked against its parameters. */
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
        try {
            this.expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException | IllegalStateException malformed) {
            throw mistake("which does not parse: " + malformed.getMessage());
        }
        SpelNode root = expression.getAST();
        if (countParameters(root, false) == 0) {
            throw mistake("which names no parameter");
        }
        this.wholeArgument = root instanceof VariableReference ? positions.get(nameOf(root)) : null;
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

    /**
     * Counts the uses of parameters, and refuses any other name. SpEL would read an unknown variable as null.
     *
     * @param hasSubject whether the node follows a dot, so that a bare name has an object to belong to
     */
    private int countParameters(SpelNode node, boolean hasSubject) {
        if (node instanceof VariableReference) {
            String name = nameOf(node);
            if (hasSubject && name.equals("this")) {
                return 0;
            }
            if (name.equals("root") || !positions.containsKey(name)) {
                throw namesNoParameter(node);
            }
            return 1;
        }
        boolean member = node instanceof PropertyOrFieldReference || node instanceof MethodReference;
        if ((member && !hasSubject) || node instanceof BeanReference || node instanceof FunctionReference) {
            throw namesNoParameter(node);
        }
        if (node instanceof Assign) {
            throw mistake("which assigns a value");
        }
        int count = 0;
        for (int index = 0; index < node.getChildCount(); index++) {
            boolean followsDot = node instanceof CompoundExpression && index > 0;
            count += countParameters(node.getChild(index), hasSubject || followsDot);
        }
        return count;
    }

    private static String nameOf(SpelNode variable) {
        return variable.toStringAST().substring("#".length());
    }

    private RuntimeException namesNoParameter(SpelNode node) {
        return mistake("in which " + node.toStringAST() + " names no parameter");
    }

    private RuntimeException mistake(String problem) {
        return pooled.mistake(
                "has the key \"" + text + "\", " + problem,
                "Write a SpEL expression over the parameters "
                        + positions.keySet().stream().map(name -> "#" + name).toList()
                        + ". Their own names are known only in code compiled with -parameters.");
    }

    private RuntimeException unusable(String problem, @Nullable Throwable cause) {
        return new IllegalArgumentException(
                pooled.describe() + " was not run, because its key \"" + text + "\" " + problem, cause);
    }
}
