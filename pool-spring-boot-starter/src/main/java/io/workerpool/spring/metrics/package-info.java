/** Publishes the pools to Micrometer. Not for applications to import. */
@NullMarked
package io.workerpool.spring.metrics;

import org.jspecify.annotations.NullMarked;
