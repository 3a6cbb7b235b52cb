package io.workerpool.internal.support;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;

/** Finds field handles for static initializers. */
public final class Handles {

    private Handles() {}

    public static VarHandle field(Lookup lookup, Class<?> owner, String name, Class<?> type) {
        try {
            return lookup.findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(owner.getName() + " has no field " + name, missing);
        }
    }
}
