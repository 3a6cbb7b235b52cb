/** Makes the pools' beans, steers them and closes them. Not for applications to import. */
@NullMarked
package io.workerpool.spring.config;

import org.jspecify.annotations.NullMarked;
