# Reads lines of JSON, each [file name, [text, ...]], and answers each with a list: a hash of every text's syntax tree,
# or null for one that Ruby's parser refuses.
require "digest"
require "json"
require "prism"

def only_statement(node)
  node.body.first if node.is_a?(Prism::StatementsNode) && node.body.size == 1
end

def describe(node, out)
  case node
  when Prism::ParenthesesNode then describe(only_statement(node.body) || node.body, out)
  when Prism::Node
    out << "(#{node.type} "
    out << "&." if node.is_a?(Prism::CallNode) && node.safe_navigation?
    node.deconstruct_keys(nil).each do |field, value|
      describe(value, out) unless field == :node_id || field == :location || field.end_with?("_loc")
    end
    out << ")"
  when Array then node.each { describe(_1, out) }
  else out << node.inspect
  end
end

$stdout.sync = true
$stdin.each_line do |line|
  _name, texts = JSON.parse(line)
  meanings = texts.map do |text|
    result = Prism.parse(text)
    next unless result.success?

    describe(result.value, out = Digest::SHA1.new)
    out.hexdigest
  end
  puts JSON.generate(meanings)
end
