// Prints each source file and, after a tab, the source file of each class that javac finds for one of its imports.
// The argument is a file that lists the sources.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import javax.lang.model.element.TypeElement;
import javax.tools.*;

public class Imports {
    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, null);
        var sources = manager.getJavaFileObjectsFromStrings(Files.readAllLines(Path.of(arguments[0])));
        var task = (JavacTask) compiler.getTask(null, manager, error -> {}, java.util.List.of("-proc:none"), null, sources);
        var trees = Trees.instance(task);
        for (CompilationUnitTree unit : task.parse()) {
            for (ImportTree imported : unit.getImports()) {
                var name = (MemberSelectTree) imported.getQualifiedIdentifier();
                boolean takesMembers = imported.isStatic() || name.getIdentifier().contentEquals("*");
                TypeElement type = task.getElements().getTypeElement((takesMembers ? name.getExpression() : name).toString());
                TreePath definition = type == null ? null : trees.getPath(type);
                if (definition != null) {
                    System.out.println(unit.getSourceFile().getName() + "\t" + definition.getCompilationUnit().getSourceFile().getName());
                }
            }
        }
    }
}
