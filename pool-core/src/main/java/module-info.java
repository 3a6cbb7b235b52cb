/** A bounded worker pool. Start at {@link io.workerpool.Pool}. */
module io.workerpool {
    requires java.logging;
    requires static org.jspecify;

    exports io.workerpool;
    exports io.workerpool.spi;
}
