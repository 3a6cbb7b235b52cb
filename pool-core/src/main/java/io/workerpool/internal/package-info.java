/** Puts the parts together behind the public interfaces. */
@NullMarked
package io.workerpool.internal;

import org.jspecify.annotations.NullMarked;
