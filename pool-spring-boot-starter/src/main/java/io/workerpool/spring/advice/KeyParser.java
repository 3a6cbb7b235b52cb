package io.workerpool.spring.advice;

import java.util.Set;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.NullLiteral;
import org.springframework.expression.spel.ast.OpDec;
import org.springframework.expression.spel.ast.OpInc;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Parses a {@code key}, and refuses what SpEL would fail on only at a call, or read as null. */
final class KeyParser {

    private final PooledMethod pooled;
    private final String text;
    private final Set<String> parameters;

    KeyParser(PooledMethod pooled, String text, Set<String> parameters) {
        this.pooled = pooled;
        this.text = text;
        this.parameters = parameters;
    }

    SpelExpression parse() {
        SpelExpression expression;
        try {
            expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException | IllegalStateException malformed) {
            throw mistake("which does not parse: " + malformed.getMessage());
        }
        SpelNode root = expression.getAST();
        checkNames(root, false, false);
        if (root instanceof NullLiteral) {
            throw mistake("which is always null");
        }
        Integer position =
                root instanceof VariableReference ? pooled.parameterPositions().get(nameOf(root)) : null;
        if (position != null && pooled.method().getParameterTypes()[position].isArray()) {
            throw mistake("which is an array, and so equals no other key");
        }
        return expression;
    }

    static String nameOf(SpelNode variable) {
        return variable.toStringAST().substring("#".length());
    }

    /**
     * Refuses any name that is not a parameter's.
     *
     * @param mayBeBare whether the node stands where a name needs no {@code #}
     * @param perElement whether it is inside a selection or a projection, where bare names are the element's
     */
    private void checkNames(SpelNode node, boolean mayBeBare, boolean perElement) {
        if (node instanceof VariableReference) {
            String name = nameOf(node);
            if (perElement && name.equals("this")) {
                return;
            }
            if (name.equals("root") || !parameters.contains(name)) {
                throw namesNoParameter(node);
            }
            return;
        }
        boolean bare = node instanceof PropertyOrFieldReference || node instanceof MethodReference;
        if (bare && !mayBeBare && !perElement) {
            throw node instanceof PropertyOrFieldReference ? bareWord(node) : namesNoParameter(node);
        }
        if (node instanceof BeanReference || node instanceof FunctionReference) {
            throw namesNoParameter(node);
        }
        if (node instanceof Assign || node instanceof OpInc || node instanceof OpDec) {
            throw mistake("which assigns a value");
        }
        boolean overElements = perElement || node instanceof Selection || node instanceof Projection;
        for (int index = 0; index < node.getChildCount(); index++) {
            checkNames(node.getChild(index), takesBareName(node, index), overElements);
        }
    }

    /** A bare name follows a dot, or is a map's key: {@code #map[name]} and <code>{name: #value}</code>. */
    private static boolean takesBareName(SpelNode parent, int index) {
        if (parent instanceof CompoundExpression) {
            return index > 0;
        }
        return parent.getChild(index) instanceof PropertyOrFieldReference
                && (parent instanceof Indexer || (parent instanceof InlineMap && index % 2 == 0));
    }

    private RuntimeException namesNoParameter(SpelNode node) {
        return mistake("in which " + node.toStringAST() + " names no parameter");
    }

    private RuntimeException bareWord(SpelNode node) {
        // SpEL reads daily-report as a subtraction, but its writer means all of it.
        String word = text.matches("[\\w.-]+") ? text : node.toStringAST();
        return mistake(
                "in which " + node.toStringAST() + " names no parameter",
                "Write #" + word + " for a parameter, or '" + word + "' in single quotes for a constant.");
    }

    private RuntimeException mistake(String problem) {
        return mistake(problem, "Write a SpEL expression over the parameters, or a constant such as 'report'.");
    }

    private RuntimeException mistake(String problem, String remedy) {
        return pooled.mistake(
                "has the key \"" + text + "\", " + problem,
                remedy + " The parameters are "
                        + parameters.stream().map(name -> "#" + name).toList()
                        + ". Their own names are known only in code compiled with -parameters.");
    }
}
