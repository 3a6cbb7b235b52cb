package io.workerpool.spring.selfcall;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Follows a bean's {@code this} from its entry points to the calls of its pooled methods. */
final class CallSearch {

    /*
     * This is a small points-to analysis. It knows the bean, and each object or lambda by the instruction that creates
     * it. Every other value is unknown, and a call on an unknown value is never reported. That is why an injected proxy
     * or another instance raises no alarm.
     *
     * A method is analyzed once for each set of arguments, and only if one of them leads to the bean. Fields and return
     * values are slots that only grow. When one grows, the methods that have read it are analyzed again, so the search
     * ends when nothing changes.
     *
     * A lambda or an object that captures the bean is usually called by code that cannot be followed, such as an
     * executor. So all its methods are taken to run. Inner classes need no rule of their own: this$0 is a final field.
     *
     * A library's method is entered only when it is given the bean itself. Following a lambda into Reactor would visit
     * every operator, and find nothing that the lambda's own body does not show.
     */

    /** The slot of an object that holds all that it has captured, whatever the field. */
    private static final String CAPTURED = "captured";

    /** Far more than a large class needs. It bounds the time that unusual code can add to the start. */
    private static final int MAX_ANALYSES = 50_000;

    private final BeanClass beanClass;
    private final ClassFiles files;
    private final TypeInsnNode bean;
    private final Map<List<?>, Invocation> invocations = new HashMap<>();
    private final Map<List<?>, Slot> fields = new HashMap<>();
    private final Set<Invocation> pending = new LinkedHashSet<>();
    private final Map<List<?>, SelfCall> found = new LinkedHashMap<>();

    CallSearch(BeanClass beanClass, ClassFiles files) {
        this.beanClass = beanClass;
        this.files = files;
        this.bean = new TypeInsnNode(Opcodes.NEW, beanClass.name());
    }

    List<SelfCall> run() {
        for (MethodCode method : beanClass.entryPoints()) {
            Origin origin = new Origin(method.name(), beanClass.pooled(method), false);
            enter(method, List.of(References.to(bean)), origin, null);
        }
        for (int analyses = 0; !pending.isEmpty(); analyses++) {
            if (analyses == MAX_ANALYSES) {
                files.noteUnread(beanClass.name(), "too much code to follow");
                break;
            }
            Invocation next = pending.iterator().next();
            pending.remove(next);
            next.analyze();
        }
        return List.copyOf(found.values());
    }

    private Invocation enter(MethodCode method, List<References> arguments, Origin origin, @Nullable Site caller) {
        // A method that the compiler wrote is reported under the name of its caller, so it is analyzed for each.
        Site shownAs = method.isStub() || method.isLambdaBody() ? caller : null;
        List<?> key = Arrays.asList(
                method, arguments, origin.pooled, origin.deferred, shownAs == null ? null : shownAs.toString());
        Invocation invocation = invocations.get(key);
        if (invocation == null) {
            invocation = new Invocation(method, arguments, origin, shownAs);
            invocations.put(key, invocation);
            pending.add(invocation);
        }
        return invocation;
    }

    private Slot field(AbstractInsnNode object, Object name) {
        return fields.computeIfAbsent(List.of(object, name), absent -> new Slot());
    }

    /** How the search came to a method. The components are those of {@link SelfCall}. */
    private record Origin(String entryPoint, @Nullable Method pooled, boolean deferred) {

        Origin defer() {
            return new Origin(entryPoint, pooled, true);
        }
    }

    private record Site(String method, String source) {

        @Override
        public String toString() {
            return method + "(" + source + ")";
        }
    }

    /** A field of one object, or the result of one invocation. */
    private final class Slot {

        private final Set<Invocation> readers = new LinkedHashSet<>();
        private References value = References.NONE;

        References read(Invocation reader) {
            readers.add(reader);
            return value;
        }

        void add(References more) {
            References grown = value.union(more);
            if (!grown.equals(value)) {
                value = grown;
                pending.addAll(readers);
            }
        }
    }

    /** A method with one set of arguments. */
    private final class Invocation implements ReferenceInterpreter.Effects {

        private final MethodCode method;
        private final List<References> parameters;
        private final Origin origin;
        private final @Nullable Site shownAs;
        private final Slot result = new Slot();

        /** A method reference that is made in a loop can have itself as its receiver. */
        private final Set<AbstractInsnNode> lambdasBeingCalled = new LinkedHashSet<>();

        Invocation(MethodCode method, List<References> parameters, Origin origin, @Nullable Site shownAs) {
            this.method = method;
            this.parameters = parameters;
            this.origin = origin;
            this.shownAs = shownAs;
        }

        void analyze() {
            try {
                new Analyzer<>(new ReferenceInterpreter(parameters, this)).analyze(method.owner.name, method.node);
            } catch (AnalyzerException unknownCode) {
                files.noteUnread(method.name(), unknownCode);
            }
        }

        @Override
        public References call(MethodInsnNode call, List<References> arguments) {
            if (call.owner.equals("java/util/Objects") && call.name.equals("requireNonNull")) {
                return arguments.get(0);
            }
            return follow(call, arguments, origin, call);
        }

        @Override
        public void createLambda(InvokeDynamicInsnNode creation, List<References> captured) {
            for (int position = 0; position < captured.size(); position++) {
                field(creation, position).add(captured.get(position));
                if (leadsToBean(captured.get(position))) {
                    field(creation, CAPTURED).add(captured.get(position));
                }
            }
            Origin runBy = Lambdas.runsOnCreatingThread(creation, method) ? origin : origin.defer();
            callLambda(creation, List.of(), runBy, creation);
        }

        @Override
        public References getField(FieldInsnNode access, References owner) {
            References value = References.NONE;
            String name = leadsToBean(owner) ? files.stableField(access) : null;
            if (name != null) {
                for (AbstractInsnNode object : owner.objects()) {
                    value = value.union(field(object, name).read(this));
                }
            }
            return value;
        }

        @Override
        public void putField(FieldInsnNode access, References owner, References value) {
            String name = leadsToBean(value) ? files.stableField(access) : null;
            if (name == null) {
                return;
            }
            for (AbstractInsnNode object : owner.objects()) {
                field(object, name).add(value);
                field(object, CAPTURED).add(value);
                if (object instanceof TypeInsnNode holder && !holder.equals(bean)) {
                    enterEveryMethod(holder);
                }
            }
        }

        @Override
        public void returnValue(References value) {
            result.add(value);
        }

        private void enterEveryMethod(TypeInsnNode holder) {
            for (MethodCode declared : files.methodsOf(holder.desc)) {
                if (!declared.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)
                        && !declared.isConstructor()
                        && beanClass.isApplicationCode(declared)
                        && declared.equals(files.resolve(holder.desc, declared.node.name + declared.node.desc))) {
                    enter(declared, List.of(References.to(holder)), origin.defer(), null);
                }
            }
        }

        /** Follows a call that is made at an instruction of this method, and returns what it may return. */
        private References follow(MethodInsnNode call, List<References> arguments, Origin from, AbstractInsnNode at) {
            if (arguments.stream().noneMatch(this::leadsToBean)) {
                return References.NONE;
            }
            String signature = call.name + call.desc;
            boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
            MethodCode named = files.resolve(call.owner, signature);
            if (isStatic || call.name.equals("<init>") || (named != null && named.is(Opcodes.ACC_PRIVATE))) {
                return resultOf(named, arguments, from, at);
            }
            Set<AbstractInsnNode> receivers = arguments.get(0).objects();
            if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
                boolean reported = receivers.contains(bean) && reportSuperCall(named, signature, from, at);
                return reported ? References.NONE : resultOf(named, arguments, from, at);
            }
            if (receivers.isEmpty()) {
                // The receiver's class is unknown, as an injected helper's is. Its declared type stands in for it.
                return named != null && (!named.canBeOverridden() || beanClass.isApplicationCode(named))
                        ? resultOf(named, arguments, from, at)
                        : References.NONE;
            }
            References returned = References.NONE;
            for (AbstractInsnNode receiver : receivers) {
                returned = returned.union(dispatch(receiver, call, arguments, from, at));
            }
            return returned;
        }

        private References dispatch(
                AbstractInsnNode receiver,
                MethodInsnNode call,
                List<References> arguments,
                Origin from,
                AbstractInsnNode at) {
            List<References> passed = new ArrayList<>(arguments.subList(1, arguments.size()));
            if (receiver instanceof InvokeDynamicInsnNode lambda) {
                return lambda.name.equals(call.name) ? callLambda(lambda, passed, from, at) : References.NONE;
            }
            MethodCode target = files.resolve(((TypeInsnNode) receiver).desc, call.name + call.desc);
            Method pooled = receiver.equals(bean) ? beanClass.pooled(target) : null;
            if (pooled != null) {
                report(pooled, from, at);
                return References.NONE;
            }
            passed.add(0, References.to(receiver));
            return resultOf(target, passed, from, at);
        }

        private References callLambda(
                InvokeDynamicInsnNode lambda, List<References> passed, Origin from, AbstractInsnNode at) {
            if (!lambdasBeingCalled.add(lambda)) {
                return References.NONE;
            }
            List<References> arguments = new ArrayList<>();
            for (int position = 0; position < Type.getArgumentTypes(lambda.desc).length; position++) {
                arguments.add(field(lambda, position).read(this));
            }
            arguments.addAll(passed);
            References returned = follow(Lambdas.asCall(requireNonNull(Lambdas.bodyOf(lambda))), arguments, from, at);
            lambdasBeingCalled.remove(lambda);
            return returned;
        }

        private References resultOf(
                @Nullable MethodCode target, List<References> arguments, Origin from, AbstractInsnNode at) {
            if (target == null || !(includesBean(arguments) || beanClass.isApplicationCode(target))) {
                return References.NONE;
            }
            return enter(target, arguments, from, siteOf(at)).result.read(this);
        }

        private boolean reportSuperCall(
                @Nullable MethodCode inherited, String signature, Origin from, AbstractInsnNode at) {
            Method pooled = beanClass.pooled(files.resolve(beanClass.name(), signature));
            if (inherited == null || pooled == null) {
                return false;
            }
            boolean fromOverride = pooled.equals(from.pooled) && beanClass.pooled(inherited) == null;
            if (fromOverride || !beanClass.isPooledAsInherited(inherited)) {
                return false;
            }
            report(pooled, from, at);
            return true;
        }

        private void report(Method callee, Origin from, AbstractInsnNode at) {
            Site site = siteOf(at);
            String entryPoint = site.method.equals(from.entryPoint) ? null : from.entryPoint;
            found.putIfAbsent(
                    Arrays.asList(callee, site.toString(), from.pooled, from.deferred),
                    new SelfCall(callee, site.toString(), entryPoint, from.pooled, from.deferred));
        }

        private Site siteOf(AbstractInsnNode instruction) {
            if (shownAs != null && method.isStub()) {
                return shownAs;
            }
            return new Site(shownAs != null ? shownAs.method : method.name(), method.sourceOf(instruction));
        }

        private boolean includesBean(List<References> values) {
            return values.stream().anyMatch(value -> value.objects().contains(bean));
        }

        private boolean leadsToBean(References value) {
            for (AbstractInsnNode object : value.objects()) {
                if (object.equals(bean)
                        || !field(object, CAPTURED).read(this).objects().isEmpty()) {
                    return true;
                }
            }
            return false;
        }
    }
}
