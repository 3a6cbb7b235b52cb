// Compiled by KotlinSelfCallsTest. A comment with the bean's name marks the line of its self-call.
package beans

import io.workerpool.spring.PooledAsync
import java.util.concurrent.CompletableFuture
import java.util.function.Function
import java.util.function.Supplier
import org.springframework.beans.factory.ObjectProvider

open class Mail {
    @PooledAsync
    open fun send(text: String = "a"): CompletableFuture<Thread> =
        CompletableFuture.completedFuture(Thread.currentThread())
}

open class DefaultArgument : Mail() {
    open fun call() = send() // DefaultArgument
}

open class Lambda : Mail() {
    open fun call(): () -> Any = { send("a") } // Lambda
}

open class Sam : Mail() {
    open fun call() = Runnable { send() } // Sam
}

open class Reference : Mail() {
    open fun call(): (String) -> Any = ::send // Reference
}

open class Inlined : Mail() {
    open fun call(texts: List<String>) = apply { texts.forEach { send(it) } } // Inlined
}

open class ObjectExpression : Mail() {
    open fun call() = object : Runnable {
        override fun run() = deliver()
    }

    private fun deliver() {
        send("a") // ObjectExpression
    }
}

open class Suspending : Mail() {
    open suspend fun call(pause: suspend () -> Unit) {
        pause()
        send("a") // Suspending
    }
}

open class SuspendingLambda : Mail() {
    open fun call(): suspend () -> Any = { send("a") } // SuspendingLambda
}

fun Mail.deliver() = send("a") // Extension

open class Extension : Mail() {
    open fun call() = deliver()
}

open class WithCompanion : Mail() {
    open fun call() = forward(this)

    companion object {
        fun forward(mail: Mail) = mail.send("a") // WithCompanion
    }
}

interface Sender {
    @PooledAsync
    fun send(text: String)

    fun call() = send("a") // InterfaceDefault
}

open class InterfaceDefault : Sender {
    override fun send(text: String) {}
}

open class ThroughProxy(private val self: ObjectProvider<Mail>) : Mail(), Supplier<CompletableFuture<Thread>> {
    override fun get() = lazy { self.getObject().send() }.value
}

open class SamePool : Mail(), Supplier<CompletableFuture<Thread>> {
    @PooledAsync
    override fun get() = listOf(1).map { send() }.first()
}

interface PooledDefault {
    @PooledAsync(attempts = 3)
    fun send(text: String): CompletableFuture<Thread> = CompletableFuture.completedFuture(Thread.currentThread())
}

open class CallsDefault : PooledDefault {
    open fun call() = send("a") // CallsDefault
}

open class InheritsDefault(private val self: ObjectProvider<PooledDefault>) :
    PooledDefault, Supplier<CompletableFuture<Thread>> {
    override fun get() = self.getObject().send("a")
}

open class SuperFromOverride(self: ObjectProvider<PooledDefault>) : InheritsDefault(self) {
    override fun send(text: String) = super.send(text.trim())
}

interface PooledSupplier : Supplier<CompletableFuture<Thread>> {
    @PooledAsync
    override fun get(): CompletableFuture<Thread> = CompletableFuture.completedFuture(Thread.currentThread())
}

open class InheritsGenericDefault : PooledSupplier

interface PooledFunction : Function<String, CompletableFuture<Thread>> {
    @PooledAsync
    override fun apply(text: String): CompletableFuture<Thread> =
        CompletableFuture.completedFuture(Thread.currentThread())
}

open class CallsGenericParameter(private val self: ObjectProvider<Function<String, CompletableFuture<Thread>>>) :
    PooledFunction, Supplier<CompletableFuture<Thread>> {
    override fun get() = self.getObject().apply("a")
}

interface Channel<T, R> {
    fun send(text: T): R
}

interface PooledChannel : Channel<String, CompletableFuture<Thread>> {
    @PooledAsync
    override fun send(text: String): CompletableFuture<Thread> =
        CompletableFuture.completedFuture(Thread.currentThread())
}

open class CallsGenericDefault : PooledChannel {
    open fun call() = (this as Channel<String, *>).send("a") // CallsGenericDefault
}
