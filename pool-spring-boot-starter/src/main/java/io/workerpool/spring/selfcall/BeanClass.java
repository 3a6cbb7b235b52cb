package io.workerpool.spring.selfcall;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.springframework.util.ClassUtils;

/** Knows which of a bean's methods are pooled, and which can be entered with the bean itself as {@code this}. */
final class BeanClass {

    /** Spring calls a method with one of these annotations on the bean itself, and not on its proxy. */
    private static final Set<String> CALLBACKS = Set.of(
            "Ljakarta/annotation/PostConstruct;",
            "Ljakarta/annotation/PreDestroy;",
            "Ljakarta/annotation/Resource;",
            "Ljakarta/inject/Inject;",
            "Lorg/springframework/beans/factory/annotation/Autowired;",
            "Lorg/springframework/beans/factory/annotation/Value;");

    private final Class<?> type;
    private final String name;
    private final String rootPackage;
    private final Function<Class<?>, List<Method>> pooledMethods;
    private final ClassFiles files;
    private final Map<MethodCode, Method> pooled = new HashMap<>();

    BeanClass(Class<?> type, Function<Class<?>, List<Method>> pooledMethods, ClassFiles files) {
        this.type = type;
        this.pooledMethods = pooledMethods;
        this.files = files;
        // A lambda has no class file, but its interface may have default methods.
        this.name = Type.getInternalName(ClassUtils.isLambdaClass(type) ? type.getInterfaces()[0] : type);
        this.rootPackage = rootPackageOf(name);
        for (Method method : pooledMethods.apply(type)) {
            MethodCode code = resolve(method);
            if (code != null) {
                pooled.put(code, method);
            }
        }
    }

    String name() {
        return name;
    }

    /** Returns whether a method is in the bean's root package, or in one of its supertypes or their nested classes. */
    boolean isApplicationCode(MethodCode method) {
        String owner = method.owner.name;
        return rootPackageOf(owner).equals(rootPackage)
                || files.hierarchyOf(name).stream()
                        .anyMatch(parent -> owner.equals(parent.name) || owner.startsWith(parent.name + "$"));
    }

    /** Returns the pooled method with this code, or null if it is not pooled. */
    @Nullable
    Method pooled(@Nullable MethodCode code) {
        return pooled.get(code);
    }

    /** Returns whether an inherited method is pooled without its override, which may be the one with the annotation. */
    boolean isPooledAsInherited(MethodCode inherited) {
        if (pooled.containsKey(inherited)) {
            return true;
        }
        Class<?> owner = ClassUtils.resolveClassName(inherited.owner.name.replace('/', '.'), type.getClassLoader());
        return pooledMethods.apply(owner).stream()
                .anyMatch(method -> signatureOf(method).equals(inherited.node.name + inherited.node.desc));
    }

    /** Returns the methods that Spring or the proxy can call. All others are searched only if these reach them. */
    List<MethodCode> entryPoints() {
        List<MethodCode> entryPoints = new ArrayList<>();
        for (MethodCode method : files.methodsOf(name)) {
            if (!method.is(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC) && isEntryPoint(method)) {
                entryPoints.add(method);
            }
        }
        return entryPoints;
    }

    private boolean isEntryPoint(MethodCode method) {
        if (method.isConstructor()) {
            return method.owner.name.equals(name);
        }
        if (method.is(Opcodes.ACC_PRIVATE)) {
            // One that its class never calls is there for reflection, as a bean definition's init method is.
            return isCallback(method) || !isCalledInItsClass(method);
        }
        if (!method.equals(files.resolve(name, method.node.name + method.node.desc))) {
            return false;
        }
        // In a final method, "this" is the subclass proxy. Only an interface proxy passes such a call on to the bean.
        return !method.is(Opcodes.ACC_FINAL) || isCallback(method) || implementsInterface(method);
    }

    private static boolean isCallback(MethodCode method) {
        return method.node.visibleAnnotations != null
                && method.node.visibleAnnotations.stream().anyMatch(annotation -> CALLBACKS.contains(annotation.desc));
    }

    private static boolean isCalledInItsClass(MethodCode method) {
        MethodNode callee = method.node;
        for (MethodNode caller : method.owner.methods) {
            for (AbstractInsnNode instruction : caller.instructions) {
                if (instruction instanceof MethodInsnNode call
                        && call.name.equals(callee.name)
                        && call.desc.equals(callee.desc)) {
                    return true;
                }
                Handle body = instruction instanceof InvokeDynamicInsnNode lambda ? Lambdas.bodyOf(lambda) : null;
                if (body != null
                        && body.getName().equals(callee.name)
                        && body.getDesc().equals(callee.desc)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean implementsInterface(MethodCode method) {
        for (Class<?> implemented : ClassUtils.getAllInterfacesForClassAsSet(type)) {
            for (Method declared : implemented.getMethods()) {
                if (!Modifier.isStatic(declared.getModifiers()) && method.equals(resolve(declared))) {
                    return true;
                }
            }
        }
        return false;
    }

    private @Nullable MethodCode resolve(Method method) {
        return files.resolve(name, signatureOf(method));
    }

    private static String signatureOf(Method method) {
        return method.getName() + Type.getMethodDescriptor(method);
    }

    /** Returns the first two parts of the type's package, such as {@code com/acme}. */
    private static String rootPackageOf(String type) {
        int first = type.indexOf('/');
        int second = type.indexOf('/', first + 1);
        return type.substring(0, second >= 0 ? second : Math.max(first, 0));
    }
}
