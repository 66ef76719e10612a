// An entry point of the bundle, started for each file that is imported.
import '@waggle/design/reader-process'
