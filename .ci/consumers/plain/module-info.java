/** Uses the installed core from the module path, with no other jar. */
module consumer {
    requires io.workerpool;
}
