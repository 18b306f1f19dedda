subdir('onnx')
