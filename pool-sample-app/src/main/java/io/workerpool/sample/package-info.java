/** A small web application that uses Worker Pool: it makes thumbnails on one pool and sends notices on another. */
@NullMarked
package io.workerpool.sample;

import org.jspecify.annotations.NullMarked;
