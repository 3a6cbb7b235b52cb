/** What applications import: {@link io.workerpool.spring.PooledAsync} and {@link io.workerpool.spring.Pools}. */
@NullMarked
package io.workerpool.spring;

import org.jspecify.annotations.NullMarked;
