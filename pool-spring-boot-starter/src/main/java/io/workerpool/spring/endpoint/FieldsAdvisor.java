package io.workerpool.spring.endpoint;

import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationArgumentResolver;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/**
 * Supplies an operation's {@link Fields} parameter. With a parameter for each field, Boot would drop a misspelt one in
 * silence, and its two lines mark a parameter as optional in different ways.
 */
final class FieldsAdvisor implements OperationInvokerAdvisor {

    @Override
    public OperationInvoker apply(
            EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        if (parameters.stream().noneMatch(parameter -> parameter.getType() == Fields.class)) {
            return invoker;
        }
        return context -> {
            SecurityContext security = context.resolveArgument(SecurityContext.class);
            return invoker.invoke(new InvocationContext(
                    security == null ? SecurityContext.NONE : security,
                    context.getArguments(),
                    OperationArgumentResolver.of(Fields.class, () -> new Fields(context.getArguments()))));
        };
    }
}
